#include "core/runfile/yaml/yaml_tree_builder.h"

#include "core/runfile/yaml/yaml_extent.h"

#include <QRegularExpression>

namespace paceline {

void YamlTreeBuilder::OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) {
    // It matches null and ~, but not nullable or the key in "null: 1".
    static const QRegularExpression nullWord(R"(\A(null|Null|NULL|~)(?![\w:]))");
    constexpr qsizetype lookAheadBytes = 5; // The longest word, and the character after it.
    YamlNode node = beginNode(mark, anchor);
    node.end = node.begin + nullWord.match(QString::fromLatin1(text_.mid(node.begin, lookAheadBytes))).capturedLength();
    if (node.end == node.begin) {
        // Nothing is written, so the mark is that of whatever comes next. The value belongs after the colon or dash.
        const qsizetype next = skipToContent(text_, parsedUpTo_);
        const bool isColonOrDash = next < text_.size() && (text_[next] == ':' || text_[next] == '-');
        node.begin = isColonOrDash ? next + 1 : parsedUpTo_;
        node.end = node.begin;
    }
    finishNode(std::move(node), {});
}

void YamlTreeBuilder::OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) {
    const auto found = anchoredNodes_.find(anchor);
    if (found == anchoredNodes_.end()) {
        throw UnreadableYaml{mark.line + 1,
                             message("alias_cycle", "This alias stands inside its own anchor. Remove it.")};
    }
    const AnchoredNode& original = found->second;
    checkLimits(original.size.nodes, original.size.depth, mark);
    YamlNode node = original.node;
    node.line = mark.line + 1;
    node.anchor = 0;
    node.alias = true;
    node.begin = mark.pos;
    node.end = nameEnd(text_, mark.pos);
    document_.aliases.push_back({anchor, node.begin, node.end, original.node});
    finishNode(std::move(node), original.size);
}

void YamlTreeBuilder::OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                               const std::string& value) {
    // A long text counts as several nodes, so that aliases can't multiply it without limit.
    constexpr size_t bytesPerNode = 64;
    YamlNode node = beginNode(mark, anchor);
    node.kind = YamlNode::Kind::Scalar;
    node.text = QString::fromStdString(value);
    node.quoted = tag == "!"; // yaml-cpp gives this tag to quoted scalars, and "?" to plain ones.
    node.end = scalarEnd(text_, node.begin, value);
    if (node.end < 0) {
        throw UnreadableYaml{node.line, message("open_quote", "The quote that opens here is never closed. Close it.")};
    }
    const bool hasCustomTag = tag.size() > 1 && (tag.starts_with("!") || tag.find("python") != std::string::npos);
    if (hasCustomTag) {
        throw UnreadableYaml{node.line,
                             message("yaml_tag", "Tags such as %1 are not supported. Write the value out.").arg(tag)};
    }
    if (hasShiftedSurrogates_) {
        for (QChar& letter : node.text) {
            if (QChar::isSurrogate(letter.unicode() - surrogateShift)) {
                letter = QChar(letter.unicode() - surrogateShift);
            }
        }
    }
    foldTagIntoScalar(node, tag);
    finishNode(std::move(node), {.nodes = 1 + value.size() / bytesPerNode});
}

void YamlTreeBuilder::foldTagIntoScalar(YamlNode& node, const std::string& tag) const {
    // Python's json module writes these words, although JSON has none.
    static const QHash<QString, QString> nonFiniteWords = {
        {"Infinity", ".inf"}, {"-Infinity", "-.inf"}, {"NaN", ".nan"}};
    const std::optional<TypedScalar> typed = node.typedValue();
    if (const std::optional<QString> untagged = untaggedScalar(node.text)) {
        node.text = *untagged;
        node.quoted = false;
    } else if (tag.ends_with(":str")) {
        node.quoted = true;
    } else if (tag.ends_with(":float") && typed && typed->tag == "int") {
        node.text += ".0";
    } else if (document_.json && !node.quoted && pathOfOpenCollection().contains(workloadConfigKey)) {
        node.text = nonFiniteWords.value(node.text, node.text);
    }
}

void YamlTreeBuilder::checkLimits(size_t nodes, size_t depth, const YAML::Mark& mark) {
    nodeCount_ += nodes;
    if (nodeCount_ > maxYamlNodes) {
        throw UnreadableYaml{mark.line + 1, message("too_many_values", "The file holds more than %1 values once its "
                                                                       "aliases are expanded. Use fewer.")
                                                .arg(maxYamlNodes)};
    }
    if (openCollections_.size() + depth > maxYamlDepth) {
        throw UnreadableYaml{
            mark.line + 1,
            message("too_deep", "The file is nested more than %1 levels deep. Flatten it.").arg(maxYamlDepth)};
    }
}

YamlNode YamlTreeBuilder::beginNode(const YAML::Mark& mark, YAML::anchor_t anchor) {
    checkLimits(1, 0, mark);
    YamlNode node;
    node.line = mark.line + 1;
    node.begin = std::clamp<qsizetype>(mark.pos, 0, text_.size());
    node.anchor = anchor;
    return node;
}

void YamlTreeBuilder::openCollection(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
                                     YAML::EmitterStyle::value style) {
    checkLimits(0, 1, mark);
    YamlNode node = beginNode(mark, anchor);
    node.kind = kind;
    node.flow = style == YAML::EmitterStyle::Flow;
    parsedUpTo_ = skipToContent(text_, node.begin);
    const bool hasBrackets = node.flow && text_.mid(parsedUpTo_, 1) == (node.isMap() ? "{" : "[");
    if (hasBrackets) {
        ++parsedUpTo_;
    }
    openCollections_.push_back({.node = std::move(node), .hasBrackets = hasBrackets});
}

void YamlTreeBuilder::closeCollection() {
    OpenCollection closed = std::move(openCollections_.back());
    openCollections_.pop_back();
    closed.node.end = closed.hasBrackets ? flowEnd(text_, parsedUpTo_) : parsedUpTo_;
    // The map's own entries take precedence over merged ones, and an earlier merged map over a later one.
    for (const YamlNode& source : closed.mapsToMerge) {
        for (YamlNode entry : source.children) {
            if (!closed.lineOfKey.contains(entry.key)) {
                closed.lineOfKey[entry.key] = entry.line;
                entry.merged = true;
                closed.node.children.push_back(std::move(entry));
            }
        }
    }
    finishNode(std::move(closed.node), closed.size);
}

void YamlTreeBuilder::finishNode(YamlNode node, TreeSize size) {
    parsedUpTo_ = node.end;
    if (node.anchor != 0) {
        anchoredNodes_[node.anchor] = {node, size};
    }
    if (openCollections_.empty()) {
        setRoot(std::move(node));
        return;
    }
    OpenCollection& parent = openCollections_.back();
    parent.size.nodes += size.nodes;
    parent.size.depth = std::max(parent.size.depth, size.depth + 1);
    if (parent.node.isList()) {
        parent.node.children.push_back(std::move(node));
    } else if (parent.pendingKey) {
        const YamlNode key = *parent.pendingKey;
        parent.pendingKey.reset();
        addMapEntry(parent, key, std::move(node));
    } else if (node.isCollection()) {
        throw UnreadableYaml{node.line,
                             message("complex_key", "A key must be a name. Check the brackets and colons here.")};
    } else {
        if (node.isNull()) {
            node.text = "null";
        }
        parent.pendingKey = std::move(node);
    }
}

void YamlTreeBuilder::setRoot(YamlNode node) {
    if (node.isNull()) {
        return;
    }
    if (!document_.root.isNull()) {
        throw UnreadableYaml{node.line,
                             message("second_document", "A second document begins here. Keep one to a file.")};
    }
    document_.root = std::move(node);
}

void YamlTreeBuilder::addMapEntry(OpenCollection& map, const YamlNode& key, YamlNode value) {
    const bool isMergeKey = key.text == "<<" && !key.quoted;
    if (isMergeKey) {
        const std::vector<YamlNode> sources = value.isList() ? value.children : std::vector{value};
        if (!std::ranges::all_of(sources, &YamlNode::isMap)) {
            throw UnreadableYaml{key.line, message("bad_merge", "<< merges mappings only. Give it the alias of one.")};
        }
        map.mapsToMerge.insert(map.mapsToMerge.end(), sources.begin(), sources.end());
        return;
    }
    if (map.lineOfKey.contains(key.text)) {
        const Message reason =
            message("duplicate_key", "Duplicate key: it is also given on line %1. Keep one of the two.")
                .arg(map.lineOfKey[key.text]);
        document_.problems.append({joinKey(pathOfOpenCollection() << key.text), key.line, reason});
        return;
    }
    map.lineOfKey[key.text] = key.line;
    value.line = key.line;
    value.key = key.text;
    value.keyQuoted = key.quoted;
    value.keyBegin = key.begin;
    value.keyEnd = key.end;
    map.node.children.push_back(std::move(value));
}

KeyPath YamlTreeBuilder::pathOfOpenCollection() const {
    KeyPath path;
    for (size_t level = 0; level + 1 < openCollections_.size(); ++level) {
        const OpenCollection& outer = openCollections_[level];
        path << (outer.pendingKey ? outer.pendingKey->text : QString::number(outer.node.children.size()));
    }
    return path;
}

} // namespace paceline
