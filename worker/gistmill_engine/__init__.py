"""Sources in, a result out."""
