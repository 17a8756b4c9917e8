"""Evidence from sampled rounds, where no proof reaches."""
