#include "core/runfile/yaml/yaml_extent.h"

#include <algorithm>
#include <functional>
#include <string_view>

namespace paceline {
namespace {

bool isYamlSpace(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

/// The offset after the quote that closes the one at `opening`, or -1 if there is none.
qsizetype quotedScalarEnd(const QByteArray& text, qsizetype opening) {
    const char quote = text[opening];
    for (qsizetype at = opening + 1; at < text.size(); ++at) {
        const bool beginsEscape = quote == '"' ? text[at] == '\\' : text.mid(at, 2) == "''";
        if (beginsEscape) {
            ++at;
        } else if (text[at] == quote) {
            return at + 1;
        }
    }
    return -1;
}

} // namespace

qsizetype lineStart(const QByteArray& text, qsizetype at) {
    return at == 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

qsizetype lineEnd(const QByteArray& text, qsizetype at) {
    const qsizetype end = text.indexOf('\n', at);
    return end < 0 ? text.size() : end;
}

qsizetype nameEnd(const QByteArray& text, qsizetype at) {
    constexpr std::string_view delimiters = " \t\n,[]{}";
    while (at < text.size() && delimiters.find(text[at]) == std::string_view::npos) {
        ++at;
    }
    return at;
}

qsizetype skipToContent(const QByteArray& text, qsizetype at) {
    while (at < text.size()) {
        if (isYamlSpace(text[at])) {
            ++at;
        } else if (text[at] == '#') {
            at = lineEnd(text, at);
        } else if (text[at] == '&' || text[at] == '!') {
            at = nameEnd(text, at);
        } else {
            break;
        }
    }
    return at;
}

qsizetype scalarEnd(const QByteArray& text, qsizetype at, const std::string& value) {
    at = skipToContent(text, at);
    const char first = at < text.size() ? text[at] : '\0';
    if (first == '"' || first == '\'') {
        return quotedScalarEnd(text, at);
    }
    const bool isBlockScalar = first == '|' || first == '>';
    if (isBlockScalar) {
        at = lineEnd(text, at);
    }
    // Folding lines changes only white space, so the scalar ends once all its other characters have been seen.
    auto unseen = std::ranges::count_if(value, std::not_fn(isYamlSpace));
    while (unseen > 0 && at < text.size()) {
        if (!isYamlSpace(text[at])) {
            --unseen;
        }
        ++at;
    }
    return at;
}

qsizetype flowEnd(const QByteArray& text, qsizetype at) {
    at = skipToContent(text, at);
    const bool hasTrailingComma = at < text.size() && text[at] == ',';
    if (hasTrailingComma) {
        at = skipToContent(text, at + 1);
    }
    return std::min(at + 1, text.size());
}

} // namespace paceline
