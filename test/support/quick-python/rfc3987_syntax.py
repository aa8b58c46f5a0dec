# Where this optional package is installed, jsonschema imports it, and building its grammars takes
# half of each Jupyter program's start. It only checks IRIs, which no notebook of ours holds.
raise ImportError("rfc3987_syntax is left out of the tests.")
