package theme

// useIndexed picks from xterm's 256 colours those that must be faint or must rise
// evenly. The nearest ones would turn greys purple and make bands in a heat map.
func (t *Theme) useIndexed(dark bool) {
	dim, border, grid, selected := Color(242), Color(248), Color(254), Color(153)
	fades := [seriesCount][2]Color{{152, 74}, {223, 179}, {225, 176}, {151, 71}, {189, 105}, {224, 174}}
	if dark {
		dim, border, grid, selected = 246, 240, 236, 238
		fades = [seriesCount][2]Color{{24, 31}, {94, 172}, {96, 133}, {22, 71}, {60, 104}, {88, 167}}
	}
	t.Dim.FG, t.Border.FG, t.Grid.FG, t.Selected.BG = indexed|dim, indexed|border, indexed|grid, indexed|selected

	for i, fade := range fades {
		shades := [...]Color{indexed | fade[0], indexed | fade[1], t.reduce(t.inks[i])}
		for step := range t.series[i] {
			t.series[i][step] = shades[step*len(shades)/fadeSteps]
		}
	}
	ramp := [...]Color{16, 17, 53, 54, 90, 126, 162, 167, 203, 208, 214, 220, 227, 229}
	for step := range t.heat {
		t.heat[step] = indexed | ramp[step*len(ramp)/heatSteps]
	}
}
