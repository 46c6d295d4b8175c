"""The rules, written once, and batches of tables that play by them."""
