# What `make dist` packs: the programs, their resources and the manual.

set(programs tilefuzz tilefuzz-builtin tilefuzz-device)
add_custom_target(programs)
add_dependencies(programs ${programs})

# LLVM and MLIR are linked in. Other libraries that a bare machine may lack
# travel in lib/tilefuzz/, as does the C++ runtime unless it is the system's.
set_target_properties(${programs} PROPERTIES
                      INSTALL_RPATH "$ORIGIN/../lib/tilefuzz")
install(TARGETS ${programs} RUNTIME_DEPENDENCIES
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so"
        POST_EXCLUDE_REGEXES "^(/usr)?/lib.*/lib(gcc_s|stdc..|z)\\.so"
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib/tilefuzz)
install(TARGETS breakpoints emulator-library fork-at-input
        LIBRARY DESTINATION lib/tilefuzz)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share
        PATTERN __pycache__ EXCLUDE PATTERN bench EXCLUDE)
install(PROGRAMS scripts/cache-dir scripts/install-cuda scripts/slurm-campaign
        DESTINATION scripts)
install(PROGRAMS harness/targets/example/adapter.sh
        DESTINATION share/tilefuzz/example)
install(DIRECTORY corpus docs DESTINATION .)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md DESTINATION .)

add_test(NAME install
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-install ${CMAKE_COMMAND}
                 ${PROJECT_BINARY_DIR} ${TILEFUZZ_TEST_PYTHON} ${TILEFUZZ_PTXAS}
                 ${TILEFUZZ_TEST_JAX_PYTHON} ${TILEFUZZ_TEST_TORCH_PYTHON})

set(CPACK_GENERATOR TXZ)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CheckFloor.cmake)
set(CPACK_PACKAGE_FILE_NAME
    tilefuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
include(CPack)
