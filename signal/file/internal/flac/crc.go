package flac

import "sync"

// crc8 is the checksum of a frame's header, by the polynomial x⁸+x²+x+1.
func crc8(data []byte) byte {
	var crc byte
	for _, b := range data {
		crc ^= b
		for range 8 {
			crc = crc<<1 ^ crc>>7*0x07
		}
	}
	return crc
}

// crcTables[k][b] is the CRC-16 of the byte b followed by k zeros.
var crcTables = sync.OnceValue(func() *[8][256]uint16 {
	var tables [8][256]uint16
	for b := range 256 {
		crc := uint16(b) << 8
		for k := range tables {
			for range 8 {
				crc = crc<<1 ^ crc>>15*0x8005
			}
			tables[k][b] = crc
		}
	}
	return &tables
})

// crc16 is the checksum of a frame, by x¹⁶+x¹⁵+x²+1. It is 0 over a frame that
// ends in its own checksum.
func crc16(data []byte) uint16 {
	t := crcTables()
	var crc uint16
	for ; len(data) >= 8; data = data[8:] {
		crc = t[5][data[2]] ^ t[4][data[3]] ^ t[3][data[4]] ^ t[2][data[5]] ^ t[1][data[6]] ^ t[0][data[7]] ^
			t[7][data[0]^byte(crc>>8)] ^ t[6][data[1]^byte(crc)]
	}
	for _, b := range data {
		crc = crc<<8 ^ t[0][b^byte(crc>>8)]
	}
	return crc
}
