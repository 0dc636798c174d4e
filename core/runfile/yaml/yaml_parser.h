#pragma once

// Parses YAML or JSON into a tree of YamlNodes. Limits on size and depth keep a hostile file from exhausting memory.

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

constexpr qsizetype maxRunFileBytes = 1 << 20;
constexpr size_t maxYamlDepth = 32;
/// The nodes are counted with every alias expanded.
constexpr size_t maxYamlNodes = 100'000;

/// The result of parsing a text.
struct YamlDocument {
    /// One YAML alias, such as `*base`, with its byte offsets and the value that it stands for.
    struct Alias {
        size_t anchor = 0; ///< The parser's number for the `&base` that it refers to, as in YamlNode::anchor.
        qsizetype begin = 0;
        qsizetype end = 0;
        YamlNode value;
    };

    YamlNode root; ///< Aliases and merge keys have been expanded.
    std::vector<Alias> aliases;
    bool json = false;           ///< The text begins with a brace, so edits write JSON.
    bool wasFullyParsed = false; ///< False if a problem kept the text from being read to its end.
    Problems problems;
};

/// The text's lines must end in \n. Whatever is wrong with it ends up in the result's `problems`.
YamlDocument parseYaml(const QString& text);

} // namespace paceline
