package protocol_test

import (
	"encoding/binary"
	"fmt"
	"log"

	"google.golang.org/protobuf/proto"

	"github.com/paretogen/paretogen/plugins/protocol"
)

// Each row of a table travels as a run of little-endian doubles.
func ExampleTable() {
	row, err := binary.Append(nil, binary.LittleEndian, []float64{0.25, 0.75})
	if err != nil {
		log.Fatal(err)
	}
	wire, err := proto.Marshal(&protocol.Table{Rows: [][]byte{row}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", wire)
	// Output: 0a10000000000000d03f000000000000e83f
}
