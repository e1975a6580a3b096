package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Ownership shows a module's ownership plan: the very one that lowering emits. The zero value is ready for Plan.
type Ownership struct {
	planner ownership.Planner
	lines   syntax.Lines
	// plans has the module's, then that of one instance of each of its generic functions.
	plans []instancePlan
}

type instancePlan struct {
	*ownership.Plan
	info *check.Info
}

// Plan plans a checked module, in the memory of the last. The result lasts as long as in does.
func (o *Ownership) Plan(in *check.Info, lines syntax.Lines) {
	o.lines, o.plans = lines, nil
	planned := map[*types.Symbol]bool{}
	plan := func(planner *ownership.Planner, info *check.Info) {
		o.plans = append(o.plans, instancePlan{planner.Plan(info, ownership.Options{}), info})
	}
	plan(&o.planner, in)
	for _, instance := range in.Instances {
		if generic := instance.Functions[0].Func.Symbol; generic.Module == in.Module && !planned[generic] {
			planned[generic] = true
			plan(new(ownership.Planner), instance)
		}
	}
}

// Binding is what happens to one variable's value.
type Binding struct {
	Name string
	Span Span
	// Kind is static, stack, arena, rc or sovereign, and Ownership is owned or borrowed.
	Kind, Ownership string
	Reason          string
	Drops           []Event
}

// Event is a place in a value's life.
type Event struct {
	// Kind is live, borrowed, moved or dropped.
	Kind   string
	Span   Span
	Reason string
}

// Bindings lists every variable and parameter, in source order.
func (o *Ownership) Bindings() (bindings []Binding) {
	for _, p := range o.plans {
		drops := make([][]ownership.Drop, len(p.Bindings))
		for _, drop := range p.Drops {
			drops[drop.Binding] = append(drops[drop.Binding], drop)
		}
		for id, binding := range p.Bindings {
			if binding.Symbol != nil {
				bindings = append(bindings, o.describe(p, ownership.BindingID(id), drops[id]))
			}
		}
	}
	slices.SortFunc(bindings, func(a, b Binding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return bindings
}

func (o *Ownership) describe(p instancePlan, id ownership.BindingID, drops []ownership.Drop) Binding {
	planned := &p.Bindings[id]
	binding := Binding{
		Name: planned.Symbol.Name, Span: planned.Symbol.NameSpan(),
		Kind: planned.Kind.String(), Ownership: "borrowed", Reason: p.Explain(id, o.lines),
	}
	if planned.Owned {
		binding.Ownership = "owned"
	}
	for _, drop := range drops {
		if drop.Binding == id {
			binding.Drops = append(binding.Drops, Event{"dropped", p.DropSpan(drop), drop.Exit.String()})
		}
	}
	slices.SortStableFunc(binding.Drops, byStart)
	return binding
}

func byStart(a, b Event) int { return cmp.Compare(a.Span.Start, b.Span.Start) }

// find returns the plan of the local at offset. A generic function's is found by place, since its instance has other symbols.
func (o *Ownership) find(offset uint32) (instancePlan, ownership.BindingID) {
	local := SymbolAt(o.plans[0].info, offset)
	if local == nil || !local.IsLocal() {
		return instancePlan{}, 0
	}
	if id := o.plans[0].BindingOf(local); id != 0 {
		return o.plans[0], id
	}
	for _, p := range o.plans[1:] {
		for id, binding := range p.Bindings {
			if binding.Symbol != nil && binding.Symbol.NameSpan() == local.NameSpan() {
				return p, ownership.BindingID(id)
			}
		}
	}
	return instancePlan{}, 0
}

// Lifetime names the local at offset, and lists where it is live, then where it is borrowed, moved and dropped, in source order.
func (o *Ownership) Lifetime(offset uint32) (string, []Event) {
	p, id := o.find(offset)
	if id == 0 {
		return "", nil
	}
	binding := o.describe(p, id, p.Drops)
	events := append(binding.Drops, p.uses(id)...)
	slices.SortStableFunc(events, byStart)
	live := Event{"live", binding.Span, binding.Kind + ", " + binding.Ownership + ": " + binding.Reason}
	for _, mention := range Highlights(o.plans[0].info, offset) {
		live.Span.End = max(live.Span.End, mention.Span.End)
	}
	for _, event := range events {
		live.Span.End = max(live.Span.End, event.Span.End)
	}
	return binding.Name, append([]Event{live}, events...)
}

var accessEvents = [...]Event{
	ownership.Borrows: {Kind: "borrowed", Reason: "borrowed, at no cost"},
	ownership.Retains: {Kind: "borrowed", Reason: "retained, to make a second owner"},
	ownership.Moves:   {Kind: "moved", Reason: "moved, as this is its last use"},
}

func (p instancePlan) uses(id ownership.BindingID) (events []Event) {
	for _, use := range p.Uses {
		if use.Binding == id {
			event := accessEvents[use.Access]
			event.Span = p.info.Tree.Span(use.Node)
			events = append(events, event)
		}
	}
	return events
}

// Summary says in a few lines who owns the local at offset and where it is dropped.
func (o *Ownership) Summary(offset uint32) []string {
	p, id := o.find(offset)
	if id == 0 {
		return []string{"each instance of this generic function has its own ownership, and this module makes none"}
	}
	binding := o.describe(p, id, p.Drops)
	lines := []string{binding.Kind + ", " + binding.Ownership + ": " + binding.Reason}
	list := func(verb string, events []Event) {
		var places []string
		for _, event := range events[:min(len(events), maxListed)] {
			places = append(places, fmt.Sprintf("%s (line %d)", event.Reason, 1+o.lines.Line(event.Span.Start)))
		}
		if more := len(events) - maxListed; more > 0 {
			places = append(places, fmt.Sprintf("at %d more places", more))
		}
		if last := len(places) - 1; last > 0 {
			places[last] = "and " + places[last]
		}
		if len(places) > 0 {
			lines = append(lines, verb+" "+strings.Join(places, ", "))
		}
	}
	moves := slices.DeleteFunc(p.uses(id), func(event Event) bool { return event.Kind != "moved" })
	for i := range moves {
		moves[i].Reason = "at its last use"
	}
	list("moved", moves)
	// The end of the scope is the usual way out, so it comes first.
	if last := len(binding.Drops) - 1; last > 0 && strings.HasPrefix(binding.Drops[last].Reason, "at the end") {
		binding.Drops = append(binding.Drops[last:], binding.Drops[:last]...)
	}
	list("dropped", binding.Drops)
	credit := "as compiled by sfnd"
	if p.info != o.plans[0].info {
		credit += ", where its type is `" + p.Bindings[id].Type.String() + "`"
	}
	return append(lines, credit)
}

// DropHints names the variables that are dropped at each place in a span.
func (o *Ownership) DropHints(within Span) (hints []Hint) {
	for _, p := range o.plans {
		site := syntax.None
		// Values go in the reverse of the order in which they came.
		for _, drop := range slices.Backward(p.Drops) {
			symbol, end := p.Bindings[drop.Binding].Symbol, p.DropSpan(drop).End
			if symbol == nil || !within.Contains(end) {
				continue
			}
			if drop.Site == site {
				hints[len(hints)-1].Label += ", " + symbol.Name
			} else {
				hints = append(hints, Hint{Offset: end, Label: "drop " + symbol.Name, Tooltip: "dropped " + drop.Exit.String()})
			}
			site = drop.Site
		}
	}
	slices.Reverse(hints)
	return hints
}
