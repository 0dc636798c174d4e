#pragma once

// yaml-cpp says where a node begins. Editing in place also needs to know where it ends.

#include <QByteArray>

namespace paceline {

/// Past white space, comments, anchors and tags.
qsizetype skipToContent(const QByteArray& text, qsizetype at);
/// Past the name of the anchor, tag or alias at `at`.
qsizetype nameEnd(const QByteArray& text, qsizetype at);
/// Past the scalar that begins at `at` and reads as `value`; -1 if its quote is never closed.
qsizetype scalarEnd(const QByteArray& text, qsizetype at, const std::string& value);
/// Past the bracket that closes a flow collection whose last item ends at `at`.
qsizetype flowEnd(const QByteArray& text, qsizetype at);

qsizetype lineStart(const QByteArray& text, qsizetype at);
qsizetype lineEnd(const QByteArray& text, qsizetype at);

} // namespace paceline
