# A script that fills in TEMPLATE to give PAGE. The options come from `HEDDLE --help`, so that there
# is one list of them.
cmake_minimum_required(VERSION 3.20)

execute_process(COMMAND ${HEDDLE} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
# An option is indented by two spaces, and its text follows two more or is on deeper lines below.
string(REGEX MATCHALL "\n  -[^\n]*(\n   [^\n]*)*" entries "${help}")
string(REGEX REPLACE ";\n" "\n" OPTIONS "${entries}")
string(REPLACE "\\;" ";" OPTIONS "${OPTIONS}")
string(REPLACE "\\" "\\e" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n  -" "\n.TP\n.B -" OPTIONS "${OPTIONS}")
# \& keeps a line that starts with a quote or a dot from being a request.
string(REGEX REPLACE "\n?  +" "\n\\\\&" OPTIONS "${OPTIONS}")
string(REPLACE "-" "\\-" OPTIONS "${OPTIONS}")
string(REPLACE "'" "\\(aq" OPTIONS "${OPTIONS}")
string(STRIP "${OPTIONS}" OPTIONS)

file(READ ${TEMPLATE} text)
string(CONFIGURE "${text}" text @ONLY)
file(WRITE ${PAGE} "${text}")
