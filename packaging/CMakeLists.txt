# What `cmake --install` puts where. No file names the prefix, so an installed tree can be moved.
include(GNUInstallDirs)
string(REPLACE "doc/${PROJECT_NAME}" "doc/paceline" docs "${CMAKE_INSTALL_DOCDIR}")
set(data ${CMAKE_INSTALL_DATADIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})

# The built program describes itself, so the man pages and the schema follow the code.
file(GLOB pages man/*.in)
set(descriptions ${made}/paceline.1 ${made}/paceline-gui.1 ${made}/paceline-run-file.5 ${made}/run-file.schema.json)
add_custom_command(OUTPUT ${descriptions} DEPENDS paceline ${pages} cmake/Describe.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -D PROGRAM=$<TARGET_FILE:paceline> -D VERSION=${PROJECT_VERSION}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/Describe.cmake
    COMMENT "Writing the man pages and the JSON Schema")
add_custom_target(installed_files ALL DEPENDS ${descriptions})
configure_file(desktop/paceline.desktop.in ${PACELINE_APP_ID}.desktop @ONLY)
configure_file(desktop/paceline.metainfo.xml.in ${PACELINE_APP_ID}.metainfo.xml @ONLY)

install(TARGETS paceline paceline-gui)
install(FILES ${made}/paceline.1 ${made}/paceline-gui.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/paceline-run-file.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES ${made}/run-file.schema.json DESTINATION ${data}/paceline)
install(FILES ${made}/${PACELINE_APP_ID}.desktop DESTINATION ${data}/applications)
install(FILES ${made}/${PACELINE_APP_ID}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ../resources/icons/paceline.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME ${PACELINE_APP_ID}.svg)
install(FILES completion/paceline.bash DESTINATION ${data}/bash-completion/completions RENAME paceline)
install(FILES completion/paceline.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES completion/paceline.zsh DESTINATION ${data}/zsh/site-functions RENAME _paceline)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${docs})
install(DIRECTORY ../docs ../resources/examples DESTINATION ${docs} PATTERN __pycache__ EXCLUDE PATTERN runs EXCLUDE)

include(cmake/Package.cmake)
