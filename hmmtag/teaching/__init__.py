"""The rest of the HMM, on text: likelihood, trellises, sampling and learning without labels."""
