# Part of `cmake --install`: mends the links that lead out of docs/ in the installed pages. The
# examples are installed beside the pages. Nothing else of the checkout is, so a link to it becomes
# plain text.

function(mend_links installed_docs)
  cmake_path(ABSOLUTE_PATH installed_docs BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  string(PREPEND installed_docs "$ENV{DESTDIR}")
  cmake_path(ABSOLUTE_PATH installed_docs)
  file(GLOB_RECURSE pages RELATIVE "${installed_docs}" "${installed_docs}/*.md")
  list(FILTER pages EXCLUDE REGEX "^examples/")
  foreach(page IN LISTS pages)
    string(REGEX REPLACE "[^/]+/" "../" to_docs "${page}")
    string(REGEX REPLACE "[^/]+$" "" to_docs "${to_docs}")
    string(REPLACE "." "\\." to_root "${to_docs}../")
    file(READ "${installed_docs}/${page}" text)
    string(REGEX REPLACE "\\]\\(${to_root}examples" "](${to_docs}examples" text "${text}")
    string(REGEX REPLACE "!?\\[([^]]*)\\]\\(${to_root}[^)]*\\)" "\\1" text "${text}")
    file(WRITE "${installed_docs}/${page}" "${text}")
  endforeach()
endfunction()
