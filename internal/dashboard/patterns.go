package dashboard

import (
	"context"
	"slices"
	"strconv"

	"github.com/fetchmill/fetchmill/internal/operator"
)

const listedPatterns = 40

type patternsScreen struct {
	Batch string
	Rows  []patternRow
	// From and To number the rows.
	From, To, Count int64
	Pager           pager
}

type patternRow struct {
	operator.Pattern
	// Exclude is the command that takes it out of the batch, and Also names the first other patterns that this would touch.
	Exclude string
	Also    []string
}

// patterns is no live screen, since it reads every URL of the batch.
func (s *Server) patterns(ctx context.Context, r request) (screen, error) {
	p := patternsScreen{Batch: r.text("name")}
	shown := screen{Title: "URL patterns", Content: &p}
	batch, err := s.Client.Batch(ctx, p.Batch)
	if err != nil {
		return shown, err
	}
	all, err := s.Client.Patterns(ctx, p.Batch)
	if err != nil {
		return shown, err
	}
	// The flag replaces the batch's list.
	keeping := append([]string{"enqueue"}, batchFlag(p.Batch)...)
	for _, earlier := range batch.Options.ExcludeURL {
		keeping = append(keeping, "--exclude-url="+earlier)
	}
	from := min(r.number("skipped"), len(all))
	to := min(from+listedPatterns, len(all))
	for _, pattern := range all[from:to] {
		p.Rows = append(p.Rows, s.patternRow(pattern, all, keeping))
	}
	p.From, p.To, p.Count = int64(from+1), int64(to), int64(len(all))
	if from > 0 {
		p.Pager.First = address("/patterns", "name", p.Batch)
	}
	if to < len(all) {
		p.Pager.Next = address("/patterns", "name", p.Batch, "skipped", strconv.Itoa(to))
	}
	return shown, nil
}

func (s *Server) patternRow(pattern operator.Pattern, all []operator.Pattern, enqueue []string) patternRow {
	const named = 5
	row, expression := patternRow{Pattern: pattern}, operator.ExpressionOf(pattern)
	if expression == nil {
		return row
	}
	row.Exclude = s.Command(slices.Concat(enqueue, []string{"--exclude-url", expression.String()})...)
	for _, other := range all {
		if len(row.Also) < named && other.Pattern != pattern.Pattern && expression.MatchString(string(other.Example)) {
			row.Also = append(row.Also, other.Pattern)
		}
	}
	return row
}
