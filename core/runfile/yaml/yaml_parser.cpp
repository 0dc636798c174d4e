#include "core/runfile/yaml/yaml_parser.h"

#include "core/runfile/yaml/yaml_extent.h"

#include <QHash>
#include <QRegularExpression>

#include <map>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

namespace paceline {
namespace {

/// A problem after which reading cannot go on.
struct Unreadable {
    int line;
    Message reason;
};

// JSON writes a character past U+FFFF as two escapes, which yaml-cpp refuses. They pass through it as private-use
// characters this far above them, which keeps every offset.
constexpr char16_t surrogateShift = 0x1000;

/// Builds the tree from yaml-cpp's events. Its own nodes would hide duplicate keys, and expand aliases without limit.
class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(const QByteArray& text, bool shiftedSurrogates, YamlDocument& document)
        : text_(text), shiftedSurrogates_(shiftedSurrogates), document_(document) {}

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        static const QRegularExpression word(R"(\A(null|Null|NULL|~)(?![\w:]))");
        YamlNode node = started(mark, anchor);
        node.end = node.begin + word.match(QString::fromLatin1(text_.mid(node.begin, 5))).capturedLength();
        // With nothing written, the mark is that of whatever comes next.
        if (node.end == node.begin) {
            const qsizetype sign = skipToContent(text_, readTo_);
            const bool hasSign = sign < text_.size() && (text_[sign] == ':' || text_[sign] == '-');
            node.begin = node.end = hasSign ? sign + 1 : readTo_;
        }
        finish(std::move(node), 1, 0);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            throw Unreadable{mark.line + 1,
                             message("alias_cycle", "This alias stands inside its own anchor. Remove it.")};
        }
        const auto& [value, weight, depth] = found->second;
        count(weight - 1, depth, mark);
        YamlNode node = value;
        node.line = started(mark, 0).line;
        node.anchor = 0;
        node.alias = true;
        node.begin = mark.pos;
        node.end = nameEnd(text_, mark.pos);
        document_.aliases.push_back({anchor, node.begin, node.end, value});
        finish(std::move(node), weight, depth);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        YamlNode node = started(mark, anchor);
        node.kind = YamlNode::Kind::Scalar;
        node.text = QString::fromStdString(value);
        node.quoted = tag == "!";
        node.end = scalarEnd(text_, node.begin, value);
        if (node.end < 0) {
            throw Unreadable{node.line, message("open_quote", "The quote that opens here is never closed. Close it.")};
        }
        if (tag.size() > 1 && (tag.starts_with("!") || tag.find("python") != std::string::npos)) {
            throw Unreadable{node.line,
                             message("yaml_tag", "Tags such as %1 are not supported. Write the value out.").arg(tag)};
        }
        for (QChar& letter : node.text) {
            if (shiftedSurrogates_ && QChar::isSurrogate(letter.unicode() - surrogateShift)) {
                letter = QChar(letter.unicode() - surrogateShift);
            }
        }
        settleType(node, tag);
        finish(std::move(node), 1 + value.size() / 64, 0);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(YamlNode::Kind::List, mark, anchor, style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(YamlNode::Kind::Map, mark, anchor, style);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Open {
        YamlNode node;
        bool bracketed = false;
        size_t weight = 1;
        size_t depth = 1;
        std::optional<YamlNode> key = {};
        QHash<QString, int> lines = {};
        std::vector<YamlNode> merges = {};
    };

    /// Afterwards the scalar's text and `quoted` alone tell its type.
    void settleType(YamlNode& node, const std::string& tag) const {
        // As Python's json module writes them.
        static const QHash<QString, QString> notFinite = {
            {"Infinity", ".inf"}, {"-Infinity", "-.inf"}, {"NaN", ".nan"}};
        const std::optional<TypedScalar> typed = node.typedValue();
        if (const std::optional<QString> untagged = untaggedScalar(node.text)) {
            node.text = *untagged;
            node.quoted = false;
        } else if (tag.ends_with(":str")) {
            node.quoted = true;
        } else if (tag.ends_with(":float") && typed && typed->tag == "int") {
            node.text += ".0";
        } else if (document_.json && !node.quoted && !open_.empty() && pathOfOpen().contains(workloadConfigKey)) {
            node.text = notFinite.value(node.text, node.text);
        }
    }

    void count(size_t nodes, size_t depth, const YAML::Mark& mark) {
        if (nodes_ += nodes; nodes_ > mostYamlNodes) {
            throw Unreadable{mark.line + 1, message("too_many_values", "The file holds more than %1 values once its "
                                                                       "aliases are expanded. Use fewer.")
                                                .arg(mostYamlNodes)};
        }
        if (open_.size() + depth > deepestNesting) {
            throw Unreadable{
                mark.line + 1,
                message("too_deep", "The file is nested more than %1 levels deep. Flatten it.").arg(deepestNesting)};
        }
    }

    YamlNode started(const YAML::Mark& mark, YAML::anchor_t anchor) {
        count(1, 0, mark);
        YamlNode node;
        node.line = mark.line + 1;
        node.begin = std::clamp<qsizetype>(mark.pos, 0, text_.size());
        node.anchor = anchor;
        return node;
    }

    void open(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
        count(0, 1, mark);
        YamlNode node = started(mark, anchor);
        node.kind = kind;
        node.flow = style == YAML::EmitterStyle::Flow;
        readTo_ = skipToContent(text_, node.begin);
        const bool bracketed = node.flow && text_.mid(readTo_, 1) == (node.isMap() ? "{" : "[");
        readTo_ += bracketed ? 1 : 0;
        open_.push_back({std::move(node), bracketed});
    }

    void close() {
        Open closed = std::move(open_.back());
        open_.pop_back();
        closed.node.end = closed.bracketed ? flowEnd(text_, readTo_) : readTo_;
        for (const YamlNode& source : closed.merges) {
            for (YamlNode entry : source.children) {
                if (!closed.lines.contains(entry.key)) {
                    closed.lines[entry.key] = entry.line;
                    entry.merged = true;
                    closed.node.children.push_back(std::move(entry));
                }
            }
        }
        finish(std::move(closed.node), closed.weight, closed.depth);
    }

    void finish(YamlNode node, size_t weight, size_t depth) {
        readTo_ = node.end;
        if (node.anchor != 0) {
            anchors_[node.anchor] = {node, weight, depth};
        }
        if (open_.empty()) {
            if (!document_.root.isNull() && !node.isNull()) {
                throw Unreadable{node.line,
                                 message("second_document", "A second document begins here. Keep one to a file.")};
            }
            if (!node.isNull()) {
                document_.root = std::move(node);
            }
            return;
        }
        Open& parent = open_.back();
        parent.weight += weight;
        parent.depth = std::max(parent.depth, depth + 1);
        if (parent.node.isList()) {
            parent.node.children.push_back(std::move(node));
        } else if (parent.key) {
            const YamlNode key = *parent.key;
            parent.key.reset();
            addEntry(parent, key, std::move(node));
        } else if (node.isScalar() || node.isNull()) {
            parent.key = std::move(node);
            if (parent.key->isNull()) {
                parent.key->text = "null";
            }
        } else {
            throw Unreadable{node.line,
                             message("complex_key", "A key must be a name. Check the brackets and colons here.")};
        }
    }

    void addEntry(Open& map, const YamlNode& key, YamlNode value) {
        if (key.text == "<<" && !key.quoted) {
            for (const YamlNode& source : value.isList() ? value.children : std::vector{value}) {
                if (!source.isMap()) {
                    throw Unreadable{key.line,
                                     message("bad_merge", "<< merges mappings only. Give it the alias of one.")};
                }
                map.merges.push_back(source);
            }
            return;
        }
        if (map.lines.contains(key.text)) {
            document_.problems.append(
                {joinKey(pathOfOpen() << key.text), key.line,
                 message("duplicate_key", "Duplicate key: it is also given on line %1. Keep one of the two.")
                     .arg(map.lines[key.text])});
            return;
        }
        map.lines[key.text] = value.line = key.line;
        value.key = key.text;
        value.keyQuoted = key.quoted;
        value.keyBegin = key.begin;
        value.keyEnd = key.end;
        map.node.children.push_back(std::move(value));
    }

    [[nodiscard]] KeyPath pathOfOpen() const {
        KeyPath path;
        for (size_t level = 0; level + 1 < open_.size(); ++level) {
            const Open& outer = open_[level];
            path << (outer.key ? outer.key->text : QString::number(outer.node.children.size()));
        }
        return path;
    }

    const QByteArray& text_;
    bool shiftedSurrogates_;
    YamlDocument& document_;
    std::vector<Open> open_;
    std::map<size_t, std::tuple<YamlNode, size_t, size_t>> anchors_; ///< With their weight and depth.
    size_t nodes_ = 0;
    qsizetype readTo_ = 0;
};

/// What YAML forbids, but its parser reports obscurely or not at all.
Problems characterProblems(const QString& text, bool json) {
    static const QRegularExpression tabbed(R"(\A *\t[ \t]*[^\s#])");
    static const QRegularExpression oddSpace(R"(\A[^#"']*[\x{a0}\x{2007}\x{202f}\x{3000}\x{200b}])");
    static const QRegularExpression control(R"([\x00-\x08\x0b\x0e-\x1f])");
    Problems problems;
    int number = 0;
    for (const QString& line : text.split('\n')) {
        ++number;
        if (line.contains(control)) {
            return {{{}, number, message("not_text", "This is not a text file. Give a run file in YAML or JSON.")}};
        }
        if (!json && line.contains(tabbed)) {
            problems.append(
                {{}, number, message("tab", "This line is indented with a tab, which YAML forbids. Use spaces.")});
        } else if (line.contains(oddSpace)) {
            problems.append({{},
                             number,
                             message("odd_space", "This line has a non-breaking or invisible space, as text "
                                                  "copied from a web page does. Use plain spaces.")});
        }
    }
    return problems;
}

} // namespace

YamlDocument parseYaml(const QString& text) {
    static const QRegularExpression surrogate(R"((?<!\\)\\u[dD]([89abAB]\w\w)\\u[dD]([c-fC-F]\w\w))");
    YamlDocument document;
    document.json = text.trimmed().startsWith('{');
    const bool shifts = document.json && text.contains(surrogate);
    QByteArray bytes = (shifts ? QString(text).replace(surrogate, R"(\uE\1\uE\2)") : text).toUtf8();
    if (bytes.size() > largestRunFileBytes) {
        document.problems.append(
            {{}, 0, message("too_large", "A run file may have up to 1 MiB. Is this the right file?")});
        return document;
    }
    if (document.problems = characterProblems(text, document.json); !document.problems.isEmpty()) {
        return document;
    }
    if (document.json) {
        bytes.replace('\t', ' ');
    }
    try {
        std::istringstream stream(bytes.toStdString());
        YAML::Parser parser(stream);
        TreeBuilder builder(bytes, shifts, document);
        // Bounded, since yaml-cpp yields empty documents for ever at a stray comma.
        for (int count = 0; parser.HandleNextDocument(builder); ++count) {
            if (count > 8) {
                throw Unreadable{0, message("stray_text", "There is stray text outside the settings. Remove it.")};
            }
        }
        document.readable = true;
    } catch (const Unreadable& error) {
        document.problems.append({{}, error.line, error.reason});
    } catch (const YAML::Exception& error) {
        document.problems.append({{},
                                  error.mark.line + 1,
                                  message("syntax", "This is not valid YAML: %1. Check the indentation, quotes and "
                                                    "brackets here and on the line before.")
                                      .arg(error.msg)});
    }
    document.root.line = 0;
    return document;
}

} // namespace paceline
