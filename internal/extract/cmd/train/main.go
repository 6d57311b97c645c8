// Command train fits the block classifier to folders of labelled pages and writes the model that the product embeds.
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
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: train [-seed N] [-o FILE] FOLDER...")
	}
	if err := run(flag.Args(), *out, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(folders []string, out string, seed uint64) error {
	pages, err := wcxb.Load(folders...)
	if err != nil {
		return err
	}
	pages = wcxb.ForTraining(pages)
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
