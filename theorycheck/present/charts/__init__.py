"""Pictures. Markers and dashes carry the meaning, so colour is never needed."""
