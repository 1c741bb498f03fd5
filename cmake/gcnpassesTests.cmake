# gcnpasses_add_tests(TARGET FOLDER)
#
# Has ctest run the .ll, .mir, .cl and .test files of FOLDER with lit. In their RUN lines, %llc is
# an llc that loads the library TARGET and verifies, and %library is that file. LLVM's tools are on
# the path.
#
# Whoever includes this file sets the global property GCNPASSES_LLVM_BINDIR.

function(gcnpasses_add_tests target folder)
  get_property(tools GLOBAL PROPERTY GCNPASSES_LLVM_BINDIR)
  find_program(LIT NAMES lit llvm-lit HINTS "${tools}" DOC "LLVM's test runner")
  cmake_path(ABSOLUTE_PATH folder)
  set(run_folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-tests")
  file(GENERATE OUTPUT "${run_folder}/lit.site.cfg.py" CONTENT "\
import os, shlex, lit.formats
library = shlex.quote(r'''$<TARGET_FILE:${target}>''')
config.name = '${target}'
config.test_format = lit.formats.ShTest()
config.suffixes = ['.ll', '.mir', '.cl', '.test']
config.test_source_root = r'''${folder}'''
config.test_exec_root = r'''${run_folder}'''
config.environment['PATH'] = r'''${tools}''' + os.pathsep + os.environ['PATH']
config.substitutions = [
    ('%llc', 'llc -load-pass-plugin=%library -verify-machineinstrs'),
    ('%library', library),
]
")
  add_test(NAME ${target} COMMAND "${LIT}" --verbose "${run_folder}")
endfunction()
