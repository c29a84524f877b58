"""Zhang et al. (2019): Combining Neural Network Models with Rules for Chinese Knowledge Base Question Answering."""
