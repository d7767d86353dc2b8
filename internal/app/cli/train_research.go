package cli

// The flags of train that come from the two papers.

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/recipe"
)

func researchFlags() []cli.Flag {
	return []cli.Flag{
		newChoiceFlag("recipe", "the `RECIPE`", "that of --from, or else neural", recipe.Neural, recipe.Paper),
		newChoiceFlag("prior", "the `PRIOR` of hinge, ramp, probit and random-map", "l2", "l2", "l1"),
		switchFlag("weights-only", "keep the network of --from, and learn only its weights and calibration"),
		switchFlag("judge-only", "keep all of --from but its judge of confidence and fit; takes 10 minutes or more of speech with words that it has not heard"),
		switchFlag("add-encoder", "give the network of --from Whisper's encoder as one more input, as the large model has"),
		switchFlag("bound", "set some utterances aside for good, and print PAC-Bayes bounds from them"),
	}
}

func readResearchFlags(p *flagParser, s *recipe.Settings) {
	s.Recipe, s.Prior = parsed(p, "recipe", recipe.ParseName), parsed(p, "prior", parsePrior)
	s.WeightsOnly, s.JudgeOnly, s.Bound = p.c.Bool("weights-only"), p.c.Bool("judge-only"), p.c.Bool("bound")
}

func parsePrior(name string) (learn.Prior, error) {
	for _, prior := range []learn.Prior{learn.L2, learn.L1} {
		if strings.EqualFold(name, prior.String()) {
			return prior, nil
		}
	}
	return 0, fmt.Errorf("the weights have no prior named %q: use l2 or l1", name)
}

func printCertificate(c *cli.Context, cert *recipe.Certificate) {
	if cert == nil {
		return
	}
	w, whose := c.App.Writer, "unseen speaker"
	if !cert.UnseenSpeakers {
		whose = "training speaker"
	}
	fmt.Fprintf(w, "\nPAC-Bayes certificate from %s of %s, on which nothing was fitted\n", counted(cert.Examples, "utterance"), counted(len(cert.Speakers), whose))
	fmt.Fprintf(w, "τ-alignment loss at 20 ms of the randomised aligner's best path; δ = %g, KL = %.3g\n", cert.Delta, cert.KL)
	for _, line := range []struct {
		name  string
		value float64
	}{
		{fmt.Sprintf("measured, %s an utterance", counted(cert.Draws, "draw")), cert.Risk},
		{"with its Monte Carlo error", cert.RiskLimit},
		{"first paper's bound (McAllester)", cert.McAllester},
		{fmt.Sprintf("second paper's bound (Catoni, λ = %g)", cert.Lambda), cert.Catoni},
	} {
		fmt.Fprintf(w, "%-44s%8.3f\n", line.name, line.value)
	}
	fmt.Fprintln(w, "The bounds take the utterances to be independent, and one speaker's are not.")
	fmt.Fprintln(w, "They hold for weights drawn around the model's, not for the times that align gives.")
}
