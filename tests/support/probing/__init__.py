"""Training loops that know their own steps, samples and losses. The probe's figures are checked against those."""
