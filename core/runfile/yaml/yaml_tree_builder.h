#pragma once

#include "core/runfile/yaml/yaml_parser.h"

#include <QHash>

#include <map>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>

namespace paceline {

/// Thrown for a problem after which parsing cannot go on.
struct UnreadableYaml {
    int line = 0;
    Message reason;
};

/// Builds a YamlDocument from the events of yaml-cpp's parser, for parseYaml().
///
/// yaml-cpp's own tree won't do: it hides duplicate keys, expands aliases without limit, and doesn't know where its
/// nodes end. A duplicate key is added to the document's problems. Any other problem throws an UnreadableYaml.
class YamlTreeBuilder : public YAML::EventHandler {
public:
    /// JSON writes a character above U+FFFF as two \u escapes, a surrogate pair, which yaml-cpp refuses. parseYaml()
    /// shifts them by this much into the private-use area, which keeps every offset. The builder shifts them back.
    static constexpr char16_t surrogateShift = 0x1000;

    YamlTreeBuilder(const QByteArray& text, bool hasShiftedSurrogates, YamlDocument& document)
        : text_(text), hasShiftedSurrogates_(hasShiftedSurrogates), document_(document) {}

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override;
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override;
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override;
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        openCollection(YamlNode::Kind::List, mark, anchor, style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        openCollection(YamlNode::Kind::Map, mark, anchor, style);
    }
    void OnSequenceEnd() override { closeCollection(); }
    void OnMapEnd() override { closeCollection(); }

private:
    /// What each alias of a node counts against maxYamlNodes and maxYamlDepth.
    struct TreeSize {
        size_t nodes = 1;
        size_t depth = 0;
    };

    struct AnchoredNode {
        YamlNode node;
        TreeSize size;
    };

    /// A list or map whose end hasn't been read yet.
    struct OpenCollection {
        YamlNode node;
        bool hasBrackets = false; ///< The map in [a: 1] is of the flow style, but has no braces of its own.
        TreeSize size = {1, 1};
        std::optional<YamlNode> pendingKey = {}; ///< The key whose value comes next.
        QHash<QString, int> lineOfKey = {};
        std::vector<YamlNode> mapsToMerge = {};
    };

    /// Counts more nodes, which reach `depth` levels below the open collections. Throws if that passes a limit.
    void checkLimits(size_t nodes, size_t depth, const YAML::Mark& mark);
    YamlNode beginNode(const YAML::Mark& mark, YAML::anchor_t anchor);
    /// Adds a complete node to the open collection, or makes it the root.
    void finishNode(YamlNode node, TreeSize size);
    void openCollection(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
                        YAML::EmitterStyle::value style);
    void closeCollection();
    void setRoot(YamlNode node);
    void addMapEntry(OpenCollection& map, const YamlNode& key, YamlNode value);
    /// Rewrites a scalar so that its `text` and `quoted` alone determine its type, without any tag.
    void foldTagIntoScalar(YamlNode& node, const std::string& tag) const;
    [[nodiscard]] KeyPath pathOfOpenCollection() const;

    const QByteArray& text_;
    bool hasShiftedSurrogates_;
    YamlDocument& document_;
    std::vector<OpenCollection> openCollections_; ///< The innermost one is last.
    std::map<size_t, AnchoredNode> anchoredNodes_;
    size_t nodeCount_ = 0;
    qsizetype parsedUpTo_ = 0; ///< The offset after the last node or opening bracket.
};

} // namespace paceline
