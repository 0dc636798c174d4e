#include "ui/monitor/media_model.h"

#include "core/support/number_text.h"
#include "ui/widgets/parts.h"

#include <QGuiApplication>

#include <set>

namespace paceline {
namespace {

std::vector<qint64> stepsWithMedia(const std::vector<MediaSeries>& media, bool onlyFirstAndLatest) {
    std::set<qint64> steps;
    for (const MediaSeries& series : media) {
        if (onlyFirstAndLatest) {
            steps.insert({series.byStep.begin()->first, series.byStep.rbegin()->first});
            continue;
        }
        for (const auto& [step, place] : series.byStep) {
            steps.insert(step);
        }
    }
    return {steps.begin(), steps.end()};
}

} // namespace

MediaModel::MediaModel() {
    constexpr qsizetype maxCachedBytes = 48 << 20;
    previews_.setMaxCost(maxCachedBytes);
}

void MediaModel::display(const RunDirectory& run, std::vector<MediaSeries> media, const Filter& filter) {
    if (!filter.name.isEmpty()) {
        std::erase_if(media, [&](const MediaSeries& series) { return series.name != filter.name; });
    }
    std::vector<qint64> steps = stepsWithMedia(media, filter.onlyFirstAndLatest);
    const bool isSameRun = run_ && run_->path() == run.path();
    const bool hasSameNames = std::ranges::equal(media, columns_, {}, &MediaSeries::name, &MediaSeries::name);
    const bool keepsRows = std::ranges::mismatch(steps_, steps).in1 == steps_.end();
    if (!isSameRun || !hasSameNames || !keepsRows) {
        beginResetModel();
        if (!isSameRun) {
            previews_.clear();
        }
        run_ = run;
        columns_ = std::move(media);
        steps_ = std::move(steps);
        endResetModel();
        return;
    }
    columns_ = std::move(media);
    if (steps.size() > steps_.size()) {
        beginInsertRows({}, rowCount(), static_cast<int>(steps.size()) - 1);
        steps_ = std::move(steps);
        endInsertRows();
    }
    if (!steps_.empty()) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

int MediaModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(steps_.size());
}

int MediaModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

const MediaPlace* MediaModel::placeAt(const QModelIndex& index) const {
    if (!index.isValid()) {
        return nullptr;
    }
    const std::map<qint64, MediaPlace>& byStep = columns_[static_cast<size_t>(index.column())].byStep;
    const auto found = byStep.find(steps_[static_cast<size_t>(index.row())]);
    return found == byStep.end() ? nullptr : &found->second;
}

MediaContent MediaModel::contentAt(const QModelIndex& index) const {
    const MediaPlace* place = placeAt(index);
    if (place == nullptr || !run_) {
        return {};
    }
    MediaContent content = loadMedia(*run_, *place);
    content.text = withVisibleControls(content.text);
    return content;
}

MediaContent MediaModel::previewAt(const QModelIndex& index) const {
    constexpr qsizetype maxPreviewLength = 2000;
    constexpr qsizetype entryOverheadBytes = 256;
    constexpr int maxAspectRatio = 4;
    const MediaPlace* place = placeAt(index);
    if (place == nullptr) {
        return {};
    }
    const QString key =
        QString("%1 %2 %3 %4").arg(place->attempt).arg(place->rank).arg(place->block.begin).arg(place->eventIndex);
    if (const MediaContent* cached = previews_.object(key)) {
        return *cached;
    }
    MediaContent preview = contentAt(index);
    preview.text = preview.text.left(maxPreviewLength);
    if (!preview.image.isNull()) {
        const double pixelRatio = qGuiApp->devicePixelRatio();
        preview.image =
            fittedImage(preview.image, QSize(maxAspectRatio * thumbnailPixels, thumbnailPixels) * pixelRatio);
        preview.image.setDevicePixelRatio(pixelRatio);
    }
    const qsizetype bytes = entryOverheadBytes + 2 * preview.text.size() + preview.image.sizeInBytes();
    previews_.insert(key, new MediaContent(preview), bytes);
    return preview;
}

QVariant MediaModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::DisplayRole) {
        return previewAt(index).text;
    }
    if (role == Qt::DecorationRole) {
        return previewAt(index).image;
    }
    if (role == Qt::AccessibleTextRole) {
        const MediaContent preview = previewAt(index);
        return preview.image.isNull() ? preview.text : tr("An image");
    }
    return {};
}

QVariant MediaModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const auto position = static_cast<size_t>(section);
    if (orientation == Qt::Vertical) {
        const bool isLabel = role == Qt::DisplayRole && position < steps_.size();
        return isLabel ? tr("Step %1").arg(countText(steps_[position])) : QVariant();
    }
    if (position >= columns_.size() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    constexpr qsizetype maxNameLength = 400;
    const QString name = withVisibleControls(columns_[position].name.left(maxNameLength)).simplified();
    return role == Qt::ToolTipRole ? plainToolTip(name) : name;
}

} // namespace paceline
