# What `make dist` packs: the programs, their resources and the manual.

set(programs tilefuzz tilefuzz-builtin tilefuzz-device)
add_custom_target(programs)
add_dependencies(programs ${programs})

# LLVM and MLIR are linked in. Other libraries that a bare machine may lack
# travel in lib/.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS ${programs} RUNTIME_DEPENDENCIES
        PRE_INCLUDE_REGEXES "^libfmt" "^libsqlite3" "^libzstd" PRE_EXCLUDE_REGEXES ".*"
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share
        PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/cache-dir scripts/install-cuda DESTINATION scripts)
install(PROGRAMS harness/targets/example/adapter.sh
        DESTINATION share/tilefuzz/example)
install(DIRECTORY corpus docs DESTINATION .)
install(FILES LICENSE README.md DESTINATION .)

set(CPACK_GENERATOR TXZ)
set(CPACK_PACKAGE_FILE_NAME
    tilefuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
include(CPack)
