#include "core/runfile/yaml/yaml_extent.h"

#include <functional>
#include <string_view>

namespace paceline {
namespace {

bool isBlank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

qsizetype quotedEnd(const QByteArray& text, qsizetype at) {
    const char quote = text[at];
    for (++at; at < text.size(); ++at) {
        const bool escape = quote == '"' ? text[at] == '\\' : text.mid(at, 2) == "''";
        if (escape) {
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
    while (at < text.size() && std::string_view(" \t\n,[]{}").find(text[at]) == std::string_view::npos) {
        ++at;
    }
    return at;
}

qsizetype skipToContent(const QByteArray& text, qsizetype at) {
    while (at < text.size()) {
        if (isBlank(text[at])) {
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
        return quotedEnd(text, at);
    }
    if (first == '|' || first == '>') {
        at = lineEnd(text, at);
    }
    // Folding changes only white space, so the text ends where its other characters have all been seen.
    for (auto left = std::ranges::count_if(value, std::not_fn(isBlank)); left > 0 && at < text.size(); ++at) {
        left -= isBlank(text[at]) ? 0 : 1;
    }
    return at;
}

qsizetype flowEnd(const QByteArray& text, qsizetype at) {
    at = skipToContent(text, at);
    if (at < text.size() && text[at] == ',') {
        at = skipToContent(text, at + 1);
    }
    return std::min(at + 1, text.size());
}

} // namespace paceline
