#include "core/runfile/yaml/yaml_edit.h"

#include "core/runfile/yaml/yaml_extent.h"
#include "core/runfile/yaml/yaml_parser.h"

#include <ranges>
#include <set>

namespace paceline {
namespace {

/// Changes a YAML text until it parses as a given tree.
///
/// It tries the smallest edit first, at the node that changes, and parses the result. If an unusual layout defeats that
/// edit, it writes the enclosing collection out again on one line, and so on up to the root.
class YamlTextEditor {
public:
    explicit YamlTextEditor(const QString& text) { load(text.toUtf8()); }

    [[nodiscard]] const YamlNode& root() const { return document_.root; }

    /// Returns a text that parses as `wanted`, which must differ from root() only at `path`. Throws a Failure.
    QString rewrite(const KeyPath& path, const YamlNode& wanted) {
        expandAffectedAliases(path);
        for (qsizetype depth = depthWrittenInText(path); depth >= 0; --depth) {
            keepTypes_ = path.first(depth).contains(workloadConfigKey);
            for (const QByteArray& candidate : candidatesAt(path, depth, wanted)) {
                const YamlDocument result = parseYaml(QString::fromUtf8(candidate));
                if (result.wasFullyParsed && result.root.sameValue(wanted)) {
                    return QString::fromUtf8(candidate);
                }
            }
        }
        throw Failure(message("cannot_edit", "%1 cannot be changed in place here. Change it in the file's text.")
                          .arg(joinKey(path)));
    }

private:
    static constexpr qsizetype indentWidth = 2;

    void load(const QByteArray& bytes) {
        bytes_ = bytes;
        document_ = parseYaml(QString::fromUtf8(bytes));
        if (!document_.wasFullyParsed) {
            throw Failure(document_.problems.last().message);
        }
    }

    /// The child, if it exists and has text of its own: it isn't below an alias, and wasn't merged in.
    static const YamlNode* writtenChild(const YamlNode& node, const QString& step) {
        const YamlNode* child = node.alias ? nullptr : node.child(step);
        return child != nullptr && !child->merged ? child : nullptr;
    }

    /// How many steps of `path` lead to nodes that have text of their own.
    [[nodiscard]] qsizetype depthWrittenInText(const KeyPath& path) const {
        const YamlNode* node = &root();
        for (qsizetype depth = 0; depth < path.size(); ++depth) {
            node = writtenChild(*node, path[depth]);
            if (node == nullptr) {
                return depth;
            }
        }
        return path.size();
    }

    static void collectAnchors(const YamlNode& node, std::set<size_t>& anchors) {
        anchors.insert(node.anchor);
        for (const YamlNode& child : node.children) {
            if (!node.alias && !child.merged) {
                collectAnchors(child, anchors);
            }
        }
    }

    /// The anchors on the way to `path`, at it and below it.
    [[nodiscard]] std::set<size_t> affectedAnchors(const KeyPath& path) const {
        std::set<size_t> anchors;
        const YamlNode* node = &root();
        for (const QString& step : path) {
            anchors.insert(node->anchor);
            node = writtenChild(*node, step);
            if (node == nullptr) {
                return anchors;
            }
        }
        collectAnchors(*node, anchors);
        return anchors;
    }

    /// Replaces each alias that the edit would affect by its value, so that the other settings don't change.
    void expandAffectedAliases(const KeyPath& path) {
        const std::set<size_t> anchors = affectedAnchors(path);
        QByteArray bytes = bytes_;
        // Going backwards keeps the offsets of the remaining aliases valid.
        for (const YamlDocument::Alias& alias : std::views::reverse(document_.aliases)) {
            if (anchors.contains(alias.anchor)) {
                bytes.replace(alias.begin, alias.end - alias.begin, flowBytes(alias.value));
            }
        }
        load(bytes);
    }

    /// The edited texts to try, which change the node at the first `depth` steps of `path`. The smallest edit is first.
    [[nodiscard]] QList<QByteArray> candidatesAt(const KeyPath& path, qsizetype depth, const YamlNode& wanted) const {
        const YamlNode& node = *root().find(path.first(depth));
        const YamlNode* parent = depth > 0 ? root().find(path.first(depth - 1)) : nullptr;
        const bool atTarget = depth == path.size();
        const bool isRemoval = atTarget && parent != nullptr &&
                               wanted.find(path.first(depth - 1))->children.size() < parent->children.size();
        if (isRemoval) {
            return {withNodeRemoved(*parent, node)};
        }
        const YamlNode* wantedNode = wanted.find(path.first(depth));
        QList<QByteArray> candidates;
        if (!atTarget && !node.alias && !node.isScalar()) {
            const YamlNode* entry = wantedNode->child(path[depth]);
            if (entry != nullptr && writtenChild(node, path[depth]) == nullptr) {
                const qsizetype newLevels = path.size() - depth - 1;
                candidates << (node.flow ? withFlowEntryAppended(node, *entry)
                                         : withBlockEntryAppended(node, *entry, wantedNode->isList(), newLevels));
            }
        }
        if (parent != nullptr) {
            candidates << withNodeReplaced(*parent, node, *wantedNode);
        }
        return candidates;
    }

    [[nodiscard]] QByteArray flowBytes(const YamlNode& node) const {
        return node.flowText({.json = document_.json, .keepTypes = keepTypes_}).toUtf8();
    }

    /// The text with `replacement` in place of the bytes from `begin` to `end`.
    [[nodiscard]] QByteArray spliced(qsizetype begin, qsizetype end, const QByteArray& replacement) const {
        return bytes_.first(begin) + replacement + bytes_.sliced(std::max(begin, end));
    }

    [[nodiscard]] qsizetype columnOf(qsizetype at) const { return at - lineStart(bytes_, at); }

    [[nodiscard]] QByteArray withNodeReplaced(const YamlNode& parent, const YamlNode& node,
                                              const YamlNode& value) const {
        const bool isBlock = node.isCollection() && !node.flow && !node.alias;
        if (parent.isMap() && (isBlock || node.isNull())) {
            return spliced(node.keyEnd, node.end, ": " + flowBytes(value));
        }
        const bool needsSpace = node.begin == node.end;
        return spliced(node.begin, node.end, (needsSpace ? " " : "") + flowBytes(value));
    }

    /// An entry on a new line at `column`. The next `blockLevels` below it are indented too, and the rest is in
    /// brackets.
    [[nodiscard]] QByteArray blockBytes(const YamlNode& entry, bool inList, qsizetype column,
                                        qsizetype blockLevels) const {
        const QByteArray newLine = "\n" + QByteArray(column, ' ');
        if (inList) {
            return newLine + "- " + flowBytes(entry);
        }
        QByteArray text = newLine + entry.keyText({.keepTypes = true}).toUtf8() + ":";
        if (blockLevels == 0 || entry.children.empty()) {
            return text + " " + flowBytes(entry);
        }
        for (const YamlNode& child : entry.children) {
            text += blockBytes(child, entry.isList(), column + indentWidth, blockLevels - 1);
        }
        return text;
    }

    [[nodiscard]] QByteArray withFlowEntryAppended(const YamlNode& collection, const YamlNode& entry) const {
        // The entry's text is that of a collection which holds only this entry, without the brackets.
        YamlNode wrapper;
        wrapper.kind = collection.kind;
        wrapper.children = {entry};
        const QByteArray entryText = flowBytes(wrapper).sliced(1).chopped(1);
        qsizetype at = collection.end - 1;
        for (const YamlNode& child : collection.children) {
            if (!child.merged) {
                at = child.end;
            }
        }
        return spliced(at, at, (collection.children.empty() ? "" : ", ") + entryText);
    }

    /// `node` is an indented collection, or a null that becomes one.
    [[nodiscard]] QByteArray withBlockEntryAppended(const YamlNode& node, const YamlNode& entry, bool inList,
                                                    qsizetype blockLevels) const {
        const bool isEmptyFile = &node == &root() && node.isNull();
        if (isEmptyFile) {
            return (bytes_.trimmed() + blockBytes(entry, inList, 0, blockLevels)).trimmed() + "\n";
        }
        const qsizetype column =
            node.isNull() ? columnOf(node.keyBegin) + indentWidth : columnOf(skipToContent(bytes_, node.begin));
        const qsizetype at = lineEnd(bytes_, node.end);
        return spliced(at, at, blockBytes(entry, inList, column, blockLevels));
    }

    [[nodiscard]] QByteArray withNodeRemoved(const YamlNode& parent, const YamlNode& node) const {
        const qsizetype begin = parent.isMap() ? node.keyBegin : node.begin;
        return parent.flow ? withFlowEntryRemoved(parent, node, begin) : withBlockEntryRemoved(parent, node, begin);
    }

    /// Also removes the comma after the entry, or the one before it if the entry is the last.
    [[nodiscard]] QByteArray withFlowEntryRemoved(const YamlNode& parent, const YamlNode& node, qsizetype begin) const {
        const qsizetype next = skipToContent(bytes_, node.end);
        if (bytes_.mid(next, 1) == ",") {
            const qsizetype separatorSize = bytes_.mid(next, 2) == ", " ? 2 : 1;
            return spliced(begin, next + separatorSize, {});
        }
        if (&node == parent.children.data()) {
            return spliced(begin, node.end, {});
        }
        const YamlNode& previous = *std::prev(&node);
        return spliced(previous.end, node.end, {});
    }

    /// Removes the entry's lines, but keeps a comment that ends the last of them.
    [[nodiscard]] QByteArray withBlockEntryRemoved(const YamlNode& parent, const YamlNode& node,
                                                   qsizetype begin) const {
        const qsizetype firstLineStart = lineStart(bytes_, begin);
        const qsizetype lastLineEnd = lineEnd(bytes_, node.end);
        const bool followsDash =
            parent.isMap() && !bytes_.sliced(firstLineStart, begin - firstLineStart).trimmed().isEmpty();
        if (followsDash) {
            // The dash stays, and the map's next key moves up beside it.
            const qsizetype end = parent.children.size() > 1 ? skipToContent(bytes_, lastLineEnd) : node.end;
            return spliced(begin, end, {});
        }
        const QByteArray comment = bytes_.sliced(node.end, lastLineEnd - node.end).trimmed();
        QByteArray commentLine;
        if (!comment.isEmpty()) {
            commentLine = QByteArray(columnOf(skipToContent(bytes_, firstLineStart)), ' ') + comment + "\n";
        }
        return spliced(firstLineStart, std::min(lastLineEnd + 1, bytes_.size()), commentLine);
    }

    QByteArray bytes_;
    YamlDocument document_;
    bool keepTypes_ = false; ///< What is being written lies within workload_config.
};

/// Whether the node is the only entry of a map that is itself an entry of a map. `path` has at least two steps.
bool isOnlyEntryOfNestedMap(const YamlNode& root, const KeyPath& path) {
    const YamlNode* parent = root.find(path.first(path.size() - 1));
    const YamlNode* grandparent = root.find(path.first(path.size() - 2));
    return parent->isMap() && parent->children.size() == 1 && grandparent->isMap();
}

} // namespace

QString withValue(const QString& text, const KeyPath& path, const YamlNode& value) {
    YamlTextEditor editor(text);
    YamlNode wanted = editor.root();
    wanted.set(path, value);
    return wanted.sameValue(editor.root()) ? text : editor.rewrite(path, wanted);
}

QString withoutValue(const QString& text, KeyPath path) {
    YamlTextEditor editor(text);
    if (editor.root().find(path) == nullptr) {
        return text;
    }
    while (path.size() > 1 && isOnlyEntryOfNestedMap(editor.root(), path)) {
        path.removeLast();
    }
    YamlNode wanted = editor.root();
    wanted.remove(path);
    return editor.rewrite(path, wanted);
}

} // namespace paceline
