# Writes page.h, which holds this folder as the strings page_html, page_css and page_js.
# The scripts share one scope, and each needs only earlier ones to load.
set(page_html page.html)
set(page_css page.css function.css)
set(page_js
  dom.js figures.js report.js state.js sections.js verdicts.js loops.js header.js problems.js
  summary.js table.js plot.js align.js listing.js function.js main.js)

set(page_arrays "")
foreach(array page_html page_css page_js)
  string(APPEND page_arrays "static const unsigned char ${array}[] = {")
  foreach(file IN LISTS ${array})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND page_arrays "${bytes}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  string(APPEND page_arrays "0};\n")
endforeach()
file(CONFIGURE OUTPUT ../page.h CONTENT "${page_arrays}")
