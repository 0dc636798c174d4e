# CPack runs this on the installed tree, and it makes that what Debian's policy asks for.
set(share "${CPACK_TEMPORARY_INSTALL_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(own "${CMAKE_CURRENT_LIST_DIR}/../debian")

file(REMOVE "${share}/doc/paceline/LICENSE")
file(COPY "${own}/copyright" DESTINATION "${share}/doc/paceline")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

set(ENV{LC_ALL} C)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${share}/doc/paceline/changelog" "paceline (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Version ${CPACK_PACKAGE_VERSION}. The changes are in CHANGELOG.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(GLOB pages "${share}/man/man?/*")
execute_process(COMMAND gzip -9nf "${share}/doc/paceline/changelog" ${pages} COMMAND_ERROR_IS_FATAL ANY)
# Whatever the builder's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_INSTALL_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
