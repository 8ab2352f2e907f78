// Checks a ledger, two of its checkpoints and a proof with Go's own libraries and the format spec.
package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type input struct {
	VerifierKey, Old, New, Proof string
	Lines                        []string
	Consistency                  []tlog.Hash
}

func main() {
	var in input
	check(json.NewDecoder(os.Stdin).Decode(&in))
	verifier := must(note.NewVerifier(in.VerifierKey))
	oldSize, oldRoot := open(verifier, in.Old)
	size, root := open(verifier, in.New)
	checkChain(in.Lines)
	require(size == int64(len(in.Lines)) && root == treeRoot(in.Lines), "the checkpoint is not of these entries")
	check(tlog.CheckTree(in.Consistency, size, root, oldSize, oldRoot))
	fmt.Printf("%d grew to %d, which includes %d\n", oldSize, size, checkProof(verifier, in.Proof))
}

func open(verifier note.Verifier, text string) (int64, tlog.Hash) {
	lines := strings.Split(must(note.Open([]byte(text), note.VerifierList(verifier))).Text, "\n")
	require(lines[0] == verifier.Name(), "the origin is not the key's name")
	return must(strconv.ParseInt(lines[1], 10, 64)), must(tlog.ParseHash(lines[2]))
}

func checkChain(lines []string) {
	signature := regexp.MustCompile(`"signature":"[0-9a-f]+",`)
	previous, key := "", ""
	for position, line := range lines {
		var entry struct {
			Position            int
			Previous, Signature string
			PublicKey           string `json:"public_key"`
		}
		check(json.Unmarshal([]byte(line), &entry))
		require(entry.Position == position && entry.Previous == previous, "the chain is broken")
		if entry.PublicKey != "" {
			key = entry.PublicKey
		}
		message := fmt.Sprintf("shio-entry-v1\x00%x", sha256.Sum256([]byte(signature.ReplaceAllString(line, ""))))
		valid := entry.Signature == "" ||
			ed25519.Verify(must(hex.DecodeString(key)), []byte(message), must(hex.DecodeString(entry.Signature)))
		require(valid, "an entry has a bad signature")
		hash := tlog.RecordHash([]byte(line))
		previous = hex.EncodeToString(hash[:])
	}
}

func treeRoot(lines []string) tlog.Hash {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, err error) {
		for _, index := range indexes {
			hashes = append(hashes, stored[index])
		}
		return hashes, nil
	})
	for n, line := range lines {
		stored = append(stored, must(tlog.StoredHashes(int64(n), []byte(line), reader))...)
	}
	return must(tlog.TreeHash(int64(len(lines)), reader))
}

func checkProof(verifier note.Verifier, text string) int64 {
	head, checkpoint, _ := strings.Cut(text, "\n\n")
	lines := strings.Split(head, "\n")
	require(lines[0] == "c2sp.org/tlog-proof@v1", "this is no proof")
	var extra struct{ Entry string }
	check(json.Unmarshal(must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra "))), &extra))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	var proof tlog.RecordProof
	for _, line := range lines[3:] {
		proof = append(proof, must(tlog.ParseHash(line)))
	}
	size, root := open(verifier, checkpoint)
	check(tlog.CheckRecord(proof, size, root, index, tlog.RecordHash([]byte(extra.Entry))))
	return index
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func require(holds bool, fault string) {
	if !holds {
		log.Fatal(fault)
	}
}
