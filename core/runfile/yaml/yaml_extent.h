#pragma once

// Finds where the parts of a YAML text end. yaml-cpp reports only where a node begins, but editing in place needs both.
//
// Each function takes a byte offset `at` into the UTF-8 text, and returns another.

#include <QByteArray>

#include <string>

namespace paceline {

/// Skips white space, comments, anchors and tags.
qsizetype skipToContent(const QByteArray& text, qsizetype at);
/// The end of the anchor, tag or alias that begins at `at`.
qsizetype nameEnd(const QByteArray& text, qsizetype at);
/// The end of the scalar that begins at `at` and parses as `value`. It is -1 if the scalar's quote is never closed.
qsizetype scalarEnd(const QByteArray& text, qsizetype at, const std::string& value);
/// The offset after the bracket that closes a flow collection, such as [a, b], whose last item ends at `at`.
qsizetype flowEnd(const QByteArray& text, qsizetype at);

qsizetype lineStart(const QByteArray& text, qsizetype at);
/// The offset of the line's \n, or the text's size on a last line without one.
qsizetype lineEnd(const QByteArray& text, qsizetype at);

} // namespace paceline
