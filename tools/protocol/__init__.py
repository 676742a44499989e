"""The JSON-RPC protocol, for the workbench and for hosts in other languages."""
