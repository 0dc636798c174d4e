#include "ui/report/secrets.h"

#include "core/support/files.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>

namespace paceline {
namespace {

constexpr qsizetype shortestNamedSecret = 4;
constexpr qsizetype shortestOtherSecret = 8;

/// HF_TOKEN and --api-key do; tokenizer, max_tokens and pad_token don't.
bool namesSecret(const QString& name) {
    static const QRegularExpression ending(
        "((?<!pad_|eos_|bos_|unk_|sep_|cls_|mask_)token|secret|pass(word|wd|phrase)?|credentials?|auth|"
        "(api|access|secret|private)[_-]?key)$",
        QRegularExpression::CaseInsensitiveOption);
    return name.contains(ending);
}

} // namespace

void Secrets::learn(const RunDirectory& run) {
    const QString open = run.name() + '\n' + run.path();
    RunReader(run, RunReader::Depth::SupervisorOnly).readAll([&](const RunUpdate& update) {
        for (const RunUpdate::Part& part : update.parts) {
            for (const QJsonObject& event : part.events) {
                learn(event["settings"], {}, false, open);
            }
        }
    });
    for (int attempt = 1; QFileInfo::exists(run.attempt(attempt)); ++attempt) {
        for (QDirIterator patches(QFileInfo(run.patchFile(attempt, 1)).path(), {"*.json"}); patches.hasNext();) {
            learn(QJsonDocument::fromJson(readFile(patches.next()))["settings"], {}, false, open);
        }
    }
    values_.removeDuplicates();
    std::ranges::stable_sort(values_, std::greater(), &QString::size);
}

/// `open` is text that the report shows in any case.
void Secrets::learn(const QJsonValue& value, const QString& name, bool inEnvironment, const QString& open) {
    static const QRegularExpression login(R"(://[^/:@\s]*:([^/@\s]+)@)");
    if (value.isObject()) {
        for (const QString& key : value.toObject().keys()) {
            learn(value[key], key, name == "env", open);
        }
    }
    QString flag = name;
    for (const QJsonValue entry : value.toArray()) {
        // A script's arguments: --token VALUE, or --token=VALUE.
        const QString word = entry.toString();
        const bool assigns = word.contains('=') && !namesSecret(flag);
        learn(assigns ? word.section('=', 1) : entry, assigns ? word.section('=', 0, 0) : flag, false, open);
        flag = word.startsWith('-') && !assigns ? word : name;
    }
    const QString text = value.toString();
    add(login.match(text).captured(1), shortestNamedSecret);
    if (namesSecret(name) && !text.startsWith("--")) {
        add(text, inEnvironment ? shortestNamedSecret : shortestOtherSecret);
    } else if (inEnvironment && !text.startsWith('/') && !open.contains(text)) {
        add(text, shortestOtherSecret);
    }
}

/// Also each of its lines, and as it reads inside quotes.
void Secrets::add(const QString& value, qsizetype shortest) {
    if (value.size() < shortest) {
        return;
    }
    const QString json = QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact));
    const QStringList forms = value.split('\n') + QStringList{value, value.simplified(), json.sliced(2).chopped(2)};
    for (const QString& form : forms) {
        if (form.trimmed().size() >= shortest) {
            values_ << form.trimmed();
        }
    }
}

QString Secrets::masked(QString text) const {
    for (const QString& value : values_) {
        text.replace(value, mask);
    }
    return text;
}

} // namespace paceline
