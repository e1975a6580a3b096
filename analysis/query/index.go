package query

import (
	"slices"
	"sync"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
)

// Index lists where one module mentions symbols that other modules can name, in eight bytes a mention.
// It outlives the module's tree, and holds until the module must be checked again.
type Index struct {
	Module  *types.Module
	symbols []*types.Symbol
	entries []entry // in source order
	bonds   []bond
}

type entry struct {
	start uint32
	use   uint32 // an index into symbols, then a Role in the low byte
}

type indexScratch struct {
	mentions []Mention
	places   map[*types.Symbol]uint32
}

var indexScratches = sync.Pool{New: func() any { return &indexScratch{places: map[*types.Symbol]uint32{}} }}

// NewIndex indexes a checked module.
func NewIndex(in *check.Info) *Index {
	scratch := indexScratches.Get().(*indexScratch)
	defer indexScratches.Put(scratch)
	mentions := appendMentions(scratch.mentions[:0], in, wholeFile(in.Tree))
	mentions = slices.DeleteFunc(mentions, func(m Mention) bool { return m.Symbol.InBody() })
	index := &Index{Module: in.Module, entries: make([]entry, len(mentions)), bonds: bondsIn(in)}
	for i, mention := range mentions {
		place, seen := scratch.places[mention.Symbol]
		if !seen {
			place = uint32(len(scratch.places))
			scratch.places[mention.Symbol] = place
		}
		index.entries[i] = entry{mention.Span.Start, place<<8 | uint32(mention.Role)}
	}
	index.symbols = make([]*types.Symbol, len(scratch.places))
	for symbol, place := range scratch.places {
		index.symbols[place] = symbol
	}
	clear(scratch.places)
	clear(mentions)
	scratch.mentions = mentions
	return index
}

func (index *Index) mention(e entry) Mention {
	return Mention{index.symbols[e.use>>8], wordAt(SourceOf(index.Module), e.start), Role(e.use)}
}

// find returns the mentions of the wanted symbols, one for each place.
func (index *Index) find(isWanted func(*types.Symbol) bool) (mentions []Mention) {
	var wanted []bool
	for i, s := range index.symbols {
		if isWanted(s) {
			if wanted == nil {
				wanted = make([]bool, len(index.symbols))
			}
			wanted[i] = true
		}
	}
	if wanted == nil {
		return nil
	}
	for _, e := range index.entries {
		if wanted[e.use>>8] {
			mentions = append(mentions, index.mention(e))
		}
	}
	return slices.CompactFunc(mentions, func(a, b Mention) bool { return a.Span == b.Span })
}

// sharers lists the symbols that some name stands for together with s.
func (index *Index) sharers(s *types.Symbol) (sharers []*types.Symbol) {
	place := slices.Index(index.symbols, s)
	if place < 0 {
		return nil
	}
	for entries := index.entries; len(entries) > 0; {
		n := 1
		for n < len(entries) && entries[n].start == entries[0].start {
			n++
		}
		if n > 1 && slices.ContainsFunc(entries[:n], func(e entry) bool { return int(e.use>>8) == place }) {
			for _, e := range entries[:n] {
				sharers = append(sharers, index.symbols[e.use>>8])
			}
		}
		entries = entries[n:]
	}
	return sharers
}

func isWordByte(c byte) bool {
	return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

// wordAt returns the identifier that touches offset, which may be empty.
func wordAt(source string, offset uint32) Span {
	word := at(offset)
	for word.Start > 0 && isWordByte(source[word.Start-1]) {
		word.Start--
	}
	for int(word.End) < len(source) && isWordByte(source[word.End]) {
		word.End++
	}
	return word
}
