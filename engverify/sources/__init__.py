"""`engverify sources`: lists, searches, shows and fetches source documents."""
