# A script: writes the man pages and the JSON Schema into the current folder. It takes PROGRAM and VERSION.
execute_process(COMMAND ${PROGRAM} schema -o run-file.schema.json OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
foreach(part commands settings)
    execute_process(COMMAND ${PROGRAM} manual ${part} OUTPUT_VARIABLE ${part} OUTPUT_STRIP_TRAILING_WHITESPACE
        COMMAND_ERROR_IS_FATAL ANY)
endforeach()
foreach(page paceline.1 paceline-gui.1 paceline-run-file.5)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/../man/${page}.in ${page} @ONLY)
    file(TOUCH ${page})
endforeach()
