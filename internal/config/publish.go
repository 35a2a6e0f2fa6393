package config

import (
	"errors"
	"strings"
)

// The paths, at the root of the site, by which directories learn who owns it.
const (
	RegistryProofPath   = "/.well-known/mcp-registry-auth"
	OpenAIChallengePath = "/.well-known/openai-apps-challenge"
)

// RegistryKeyFile, in the state folder, holds the key that signs in to the registry.
const RegistryKeyFile = "registry.key"

// Publish holds what directories ask for. All of it is public.
type Publish struct {
	Place
	RegistryProof   []string `yaml:"registry_proof" doc:"The line that publish prints, served at /.well-known/mcp-registry-auth. Several are allowed."`
	OpenAIChallenge string   `yaml:"openai_challenge" doc:"The token that OpenAI issues, served at /.well-known/openai-apps-challenge."`
	Subtitle        string   `yaml:"subtitle" doc:"For ChatGPT, in at most 30 characters. By default, description if it fits."`
	Category        string   `yaml:"category" doc:"For ChatGPT. By default, other." enum:"business,collaboration,data,design,developer_tools,education,entertainment,finance,food,healthcare,lifestyle,news,other,productivity,security,shopping,travel"`
	Logo            Path     `yaml:"logo" doc:"For ChatGPT: a square PNG or JPEG file."`
	Website         string   `yaml:"website" doc:"For ChatGPT: the address of your site. By default, url."`
	Support         string   `yaml:"support" doc:"For ChatGPT: the address of a page that says how to reach you. By default, website."`
	Demo            string   `yaml:"demo" doc:"For ChatGPT's reviewers: the address of a video of the test cases."`
	ReleaseNotes    string   `yaml:"release_notes" doc:"For ChatGPT: what is new in this version. By default, its number."`
}

// WellKnown is a text that the site must serve at a path.
type WellKnown struct{ Path, Text string }

// WellKnown lists the proofs that the config gives.
func (p *Publish) WellKnown() []WellKnown {
	var proofs []WellKnown
	if len(p.RegistryProof) > 0 {
		proofs = append(proofs, WellKnown{RegistryProofPath, strings.Join(p.RegistryProof, "\n")})
	}
	if p.OpenAIChallenge != "" {
		proofs = append(proofs, WellKnown{OpenAIChallengePath, p.OpenAIChallenge})
	}
	return proofs
}

func (p *Publish) validate(*Config) error {
	var problems []error
	p.OpenAIChallenge = strings.TrimSpace(p.OpenAIChallenge)
	for i, proof := range p.RegistryProof {
		p.RegistryProof[i] = strings.TrimSpace(proof)
		// The value is not quoted, since it may be the private key, pasted by mistake.
		if !strings.HasPrefix(p.RegistryProof[i], "v=MCPv1;") || !strings.Contains(proof, "p=") {
			problems = append(problems, p.At("registry_proof").Index(i).Errorf(
				"write the line that `madoguchi publish` prints, which starts with v=MCPv1;",
				"`madoguchi publish` が表示する、v=MCPv1; で始まる行を書いてください"))
		}
	}
	return errors.Join(problems...)
}
