# The oracle and the emulator only judge the compiler's output here.
tilefuzz_test(compiler
  SOURCES CastsTest.cpp CombineTest.cpp CompilerTest.cpp ExecutionTest.cpp
          FaultCasesTest.cpp FaultsTest.cpp Fixture.cpp GapsTest.cpp LayoutTest.cpp
          OptionalPassesTest.cpp
  LINK tilefuzz-compiler tilefuzz-emulator tilefuzz-generator tilefuzz-oracle)
target_compile_definitions(compiler-test PRIVATE
  TILEFUZZ_LIBDEVICE="${TILEFUZZ_LIBDEVICE}")

find_program(TILEFUZZ_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME compiler.lit
         COMMAND ${TILEFUZZ_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR}/lit
                 --path ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                 --path ${LLVM_TOOLS_BINARY_DIR}
                 --path ${LLVM_INSTALL_PREFIX}/libexec/llvm
                 --param scratch=${CMAKE_CURRENT_BINARY_DIR}/lit)
