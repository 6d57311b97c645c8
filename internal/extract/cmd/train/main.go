// Command train fits the block classifier to a WCXB folder and writes the model that the product embeds.
package main

import (
	"bytes"
	"flag"
	"log"
	"os"

	"github.com/fetchmill/fetchmill/internal/extract/training"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

func main() {
	log.SetFlags(0)
	seed := flag.Uint64("seed", 1, "seed of the random choices")
	out := flag.String("o", "internal/extract/classify/model.bin.gz", "file to write")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: train [-seed N] [-o FILE] WCXB_FOLDER")
	}
	if err := run(flag.Arg(0), *out, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(folder, out string, seed uint64) error {
	pages, err := wcxb.Load(folder)
	if err != nil {
		return err
	}
	examples, err := training.LabelAll(pages)
	if err != nil {
		return err
	}
	var model bytes.Buffer
	if err := training.Train(examples, seed).Write(&model); err != nil {
		return err
	}
	log.Printf("trained on %d pages; %s has %d bytes", len(pages), out, model.Len())
	return os.WriteFile(out, model.Bytes(), 0o644)
}
