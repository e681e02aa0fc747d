# Run by CPack before it packs, so that a tarball above the floor is never made.

execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../scripts/check-floor
                        ${CPACK_TEMPORARY_DIRECTORY}
                COMMAND_ERROR_IS_FATAL ANY)
