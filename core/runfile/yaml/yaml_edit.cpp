#include "core/runfile/yaml/yaml_edit.h"

#include "core/runfile/yaml/yaml_extent.h"
#include "core/runfile/yaml/yaml_parser.h"

#include <set>

namespace paceline {
namespace {

class TextEditor {
public:
    explicit TextEditor(const QString& text) { load(text.toUtf8()); }

    [[nodiscard]] const YamlNode& root() const { return document_.root; }

    /// Makes the text read as `wanted`, which differs from it at `path` only.
    QString rewrite(const KeyPath& path, const YamlNode& wanted) {
        writeOutAliasesOf(path);
        qsizetype depth = 0;
        for (const YamlNode* node = &root(); depth < path.size() && !node->alias; ++depth) {
            node = node->child(path[depth]);
            if (node == nullptr || node->merged) {
                break;
            }
        }
        // The smallest edit first; if an odd layout defeats it, write out the collection around it.
        for (; depth >= 0; --depth) {
            typed_ = path.first(depth).contains(workloadConfigKey);
            for (const QByteArray& edited : editsAt(path, depth, wanted)) {
                const YamlDocument result = parseYaml(QString::fromUtf8(edited));
                if (result.readable && result.root.sameValue(wanted)) {
                    return QString::fromUtf8(edited);
                }
            }
        }
        throw Failure(message("cannot_edit", "%1 cannot be changed in place here. Change it in the file's text.")
                          .arg(joinKey(path)));
    }

private:
    void load(const QByteArray& bytes) {
        bytes_ = bytes;
        document_ = parseYaml(QString::fromUtf8(bytes));
        if (!document_.readable) {
            throw Failure(document_.problems.last().message);
        }
    }

    static void collectAnchors(const YamlNode& node, std::set<size_t>& anchors) {
        anchors.insert(node.anchor);
        for (const YamlNode& child : node.children) {
            if (!node.alias && !child.merged) {
                collectAnchors(child, anchors);
            }
        }
    }

    /// Other settings that share an anchor with this one must keep their values.
    void writeOutAliasesOf(const KeyPath& path) {
        std::set<size_t> anchors;
        const YamlNode* node = &root();
        for (const QString& step : path) {
            anchors.insert(node->anchor);
            node = node->alias ? nullptr : node->child(step);
            if (node == nullptr || node->merged) {
                node = nullptr;
                break;
            }
        }
        if (node != nullptr) {
            collectAnchors(*node, anchors);
        }
        QByteArray bytes = bytes_;
        for (size_t index = document_.aliases.size(); index-- > 0;) {
            if (const YamlDocument::Alias& alias = document_.aliases[index]; anchors.contains(alias.anchor)) {
                bytes.replace(alias.begin, alias.end - alias.begin, flowOf(alias.value));
            }
        }
        load(bytes);
    }

    [[nodiscard]] QList<QByteArray> editsAt(const KeyPath& path, qsizetype depth, const YamlNode& wanted) const {
        const YamlNode& node = *root().find(path.first(depth));
        const YamlNode* result = wanted.find(path.first(depth));
        const YamlNode* parent = depth > 0 ? root().find(path.first(depth - 1)) : nullptr;
        if (depth == path.size() && parent != nullptr &&
            wanted.find(path.first(depth - 1))->children.size() < parent->children.size()) {
            return {removed(*parent, node)};
        }
        QList<QByteArray> edits;
        const YamlNode* present = depth < path.size() ? node.child(path[depth]) : nullptr;
        const YamlNode* entry = depth < path.size() ? result->child(path[depth]) : nullptr;
        if (entry != nullptr && !node.alias && !node.isScalar() && (present == nullptr || present->merged)) {
            edits << appended(parent, node, *entry, result->isList(), path.size() - depth - 1);
        }
        if (parent != nullptr) {
            edits << replaced(*parent, node, *result);
        }
        return edits;
    }

    [[nodiscard]] QByteArray flowOf(const YamlNode& node) const {
        return node.flowText(document_.json, typed_).toUtf8();
    }

    [[nodiscard]] QByteArray spliced(qsizetype begin, qsizetype end, const QByteArray& insert) const {
        return bytes_.first(begin) + insert + bytes_.sliced(std::max(begin, end));
    }

    [[nodiscard]] qsizetype columnOf(qsizetype at) const { return at - lineStart(bytes_, at); }

    [[nodiscard]] QByteArray replaced(const YamlNode& parent, const YamlNode& node, const YamlNode& value) const {
        const bool block = (node.isMap() || node.isList()) && !node.flow && !node.alias;
        if (parent.isMap() && (block || node.isNull())) {
            return spliced(node.keyEnd, node.end, ": " + flowOf(value));
        }
        return spliced(node.begin, node.end, (node.begin == node.end ? " " : "") + flowOf(value));
    }

    /// `levels` of the entry are new as well, and are written as blocks.
    [[nodiscard]] QByteArray blockOf(const YamlNode& entry, bool listed, qsizetype column, qsizetype levels) const {
        const QByteArray lead = "\n" + QByteArray(column, ' ');
        if (listed) {
            return lead + "- " + flowOf(entry);
        }
        QByteArray text = lead + entry.keyText(false, true).toUtf8() + ":";
        if (levels == 0 || entry.children.empty()) {
            return text + " " + flowOf(entry);
        }
        for (const YamlNode& child : entry.children) {
            text += blockOf(child, entry.isList(), column + 2, levels - 1);
        }
        return text;
    }

    [[nodiscard]] QByteArray appended(const YamlNode* parent, const YamlNode& node, const YamlNode& entry, bool listed,
                                      qsizetype levels) const {
        if (node.flow) {
            YamlNode holder;
            holder.kind = node.kind;
            holder.children = {entry};
            const QByteArray item = flowOf(holder).sliced(1).chopped(1);
            qsizetype at = node.end - 1;
            for (const YamlNode& child : node.children) {
                at = child.merged ? at : child.end;
            }
            return spliced(at, at, (node.children.empty() ? "" : ", ") + item);
        }
        if (parent == nullptr && node.isNull()) {
            return (bytes_.trimmed() + blockOf(entry, listed, 0, levels)).trimmed() + "\n";
        }
        const qsizetype column =
            node.isNull() ? columnOf(node.keyBegin) + 2 : columnOf(skipToContent(bytes_, node.begin));
        const qsizetype at = lineEnd(bytes_, node.end);
        return spliced(at, at, blockOf(entry, listed, column, levels));
    }

    [[nodiscard]] QByteArray removed(const YamlNode& parent, const YamlNode& node) const {
        const qsizetype begin = parent.isMap() ? node.keyBegin : node.begin;
        if (parent.flow) {
            const qsizetype next = skipToContent(bytes_, node.end);
            if (bytes_.mid(next, 1) == ",") {
                return spliced(begin, next + (bytes_.mid(next, 2) == ", " ? 2 : 1), {});
            }
            return spliced(&node == parent.children.data() ? begin : (&node - 1)->end, node.end, {});
        }
        const qsizetype start = lineStart(bytes_, begin);
        const qsizetype end = lineEnd(bytes_, node.end);
        if (parent.isMap() && !bytes_.sliced(start, begin - start).trimmed().isEmpty()) {
            // The first key after a dash: the next key moves up.
            return spliced(begin, parent.children.size() > 1 ? skipToContent(bytes_, end) : node.end, {});
        }
        const QByteArray comment = bytes_.sliced(node.end, end - node.end).trimmed();
        const qsizetype indent = columnOf(skipToContent(bytes_, start));
        return spliced(start, std::min(end + 1, bytes_.size()),
                       comment.isEmpty() ? QByteArray() : QByteArray(indent, ' ') + comment + "\n");
    }

    QByteArray bytes_;
    YamlDocument document_;
    bool typed_ = false; ///< What is being written lies within workload_config.
};

} // namespace

QString withValue(const QString& text, const KeyPath& path, const YamlNode& value) {
    TextEditor editor(text);
    YamlNode wanted = editor.root();
    wanted.set(path, value);
    return wanted.sameValue(editor.root()) ? text : editor.rewrite(path, wanted);
}

QString withoutValue(const QString& text, KeyPath path) {
    TextEditor editor(text);
    const YamlNode& root = editor.root();
    if (root.find(path) == nullptr) {
        return text;
    }
    const auto leavesEmptyMap = [&] {
        const YamlNode* parent = root.find(path.first(path.size() - 1));
        return parent->isMap() && parent->children.size() == 1 && root.find(path.first(path.size() - 2))->isMap();
    };
    while (path.size() > 1 && leavesEmptyMap()) {
        path.removeLast();
    }
    YamlNode wanted = root;
    wanted.remove(path);
    return editor.rewrite(path, wanted);
}

} // namespace paceline
