package scale

import (
	"image/color"
	"math"
)

// heatStops are points in the Oklab colour space, as lightness, chroma and hue in
// degrees. Lightness rises evenly, so equal steps in level look equal, and the
// map still reads in grey and to colour-blind eyes.
var heatStops = [...][3]float64{
	{0.13, 0.025, 280},
	{0.27, 0.105, 290},
	{0.41, 0.150, 320},
	{0.55, 0.175, 365},
	{0.69, 0.170, 405},
	{0.83, 0.150, 440},
	{0.97, 0.080, 465},
}

// Heat returns the colour of a level from 0 (near black) to 1 (pale yellow).
// Levels outside that range, and NaN, take the colour of an end. It costs about
// 100 ns: drawing code keeps a table of it.
func Heat(level float64) color.RGBA {
	at := 0.0
	if level > 0 {
		at = min(level, 1) * float64(len(heatStops)-1)
	}
	i := min(int(at), len(heatStops)-2)
	mix := func(part int) float64 {
		return heatStops[i][part] + (at-float64(i))*(heatStops[i+1][part]-heatStops[i][part])
	}
	sin, cos := math.Sincos(mix(2) * math.Pi / 180)
	return fromOklab(mix(0), mix(1)*cos, mix(1)*sin)
}

// fromOklab converts with the matrices that define Oklab (Björn Ottosson, 2020).
func fromOklab(lightness, a, b float64) color.RGBA {
	cube := func(v float64) float64 { return v * v * v }
	l := cube(lightness + 0.3963377774*a + 0.2158037573*b)
	m := cube(lightness - 0.1055613458*a - 0.0638541728*b)
	s := cube(lightness - 0.0894841775*a - 1.2914855480*b)
	return color.RGBA{
		R: toSRGB(4.0767416621*l - 3.3077115913*m + 0.2309699292*s),
		G: toSRGB(-1.2684380046*l + 2.6097574011*m - 0.3413193965*s),
		B: toSRGB(-0.0041960863*l - 0.7034186147*m + 1.7076147010*s),
		A: 255,
	}
}

func toSRGB(linear float64) uint8 {
	v := 12.92 * max(linear, 0)
	if linear > 0.0031308 {
		v = 1.055*math.Pow(min(linear, 1), 1/2.4) - 0.055
	}
	return uint8(math.Round(255 * v))
}
