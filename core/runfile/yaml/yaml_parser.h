#pragma once

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

constexpr qsizetype largestRunFileBytes = 1 << 20;
constexpr size_t deepestNesting = 32;
/// Counted with every alias expanded.
constexpr size_t mostYamlNodes = 100'000;

struct YamlDocument {
    struct Alias {
        size_t anchor = 0;
        qsizetype begin = 0;
        qsizetype end = 0;
        YamlNode value;
    };

    YamlNode root; ///< With aliases and merge keys expanded.
    std::vector<Alias> aliases;
    bool json = false;
    bool readable = false; ///< False if a problem kept the text from being read to its end.
    Problems problems;
};

/// Reads YAML or JSON whose lines end in \n.
YamlDocument parseYaml(const QString& text);

} // namespace paceline
