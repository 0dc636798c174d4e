"""The JSON that Python exchanges with the programs and the engine.

This file is generated from the structs of the same names in core/contract, which explain each key.
To write it anew, run `cmake --build build --target regenerate`.
"""

from __future__ import annotations

from typing import Any, Literal, TypedDict

LossKind = Literal["cross_entropy", "mse"]


class _ModelSettings(TypedDict):
    loss: LossKind


class ModelSettings(_ModelSettings, total=False):
    layers: list[dict[str, Any]]


FineTuneTask = Literal["auto", "causal_lm", "classification"]


FineTuneMethod = Literal["lora", "full"]


Precision = Literal["fp32", "bf16", "fp16"]


class _FineTuneSettings(TypedDict):
    task: FineTuneTask
    method: FineTuneMethod
    rank: int
    alpha: float
    dropout: float
    max_length: int
    gradient_checkpointing: bool
    dtype: Precision | Literal["auto"]
    trust_remote_code: bool
    max_new_tokens: int


class FineTuneSettings(_FineTuneSettings, total=False):
    model: str
    revision: str
    target_modules: list[str]
    chat_template: str
    text_column: str
    label_column: str
    prompts: list[str]


class RuntimeSettings(TypedDict, total=False):
    workload_factory: str
    workload_config: str
    module_search_roots: list[str]
    exclude: list[str]
    include: list[str]
    requirements: list[str]
    python_executable: str
    env: dict[str, str]
    forward_env: list[str]


class ScriptSettings(TypedDict, total=False):
    path: str
    args: list[str]
    resume_args: list[str]


DataFormat = Literal["idx", "csv", "npy", "safetensors", "text", "cifar"]


class _DatasetSettings(TypedDict):
    format: DataFormat
    header: bool | Literal["auto"]
    sequence_length: int
    normalize: bool
    manifest_hash: str
    reader_version: int


class DatasetSettings(_DatasetSettings, total=False):
    root: str
    label: str
    columns: list[str]
    drop_columns: list[str]
    categorical_columns: list[str]
    validation_fraction: float


ResourceClass = Literal["any", "cpu", "gpu"]


class _WorkloadIdentity(TypedDict):
    resource_class: ResourceClass


class WorkloadIdentity(_WorkloadIdentity, total=False):
    workload_id: str
    workload_name: str


WeightsFormat = Literal["safetensors", "torch"]


WeightsPrecision = Literal["fp32", "fp16", "bf16", "int8"]


class ArtifactChunking(TypedDict):
    chunk_size_bytes: int


class _WorkloadSettings(TypedDict):
    model: ModelSettings
    dataset: DatasetSettings
    supported_workload: WorkloadIdentity
    model_schema_hash: str
    patch_support: list[str]
    artifact_record_format: WeightsFormat
    artifact_precision: WeightsPrecision
    artifact_chunking: ArtifactChunking


class WorkloadSettings(_WorkloadSettings, total=False):
    fine_tune: FineTuneSettings
    runtime: RuntimeSettings
    script: ScriptSettings


RateScheduleType = Literal["constant", "linear", "cosine", "step", "plateau"]


class _SchedulerSettings(TypedDict):
    type: RateScheduleType
    warmup_steps: int
    eta_min: float
    gamma: float
    patience: int


class SchedulerSettings(_SchedulerSettings, total=False):
    step_size: int


OptimizerKind = Literal["sgd", "adam", "adamw"]


class OptimizerSettings(TypedDict):
    type: OptimizerKind
    weight_decay: float
    momentum: float
    dampening: float
    nesterov: bool
    betas: list[float]
    eps: float
    amsgrad: bool


FrozenWeights = Literal["store", "rebuild"]


BestMode = Literal["auto", "min", "max"]


class _TrainingSettings(TypedDict):
    lr: float
    scheduler: SchedulerSettings
    optimizer: OptimizerSettings
    precision: Precision | Literal["auto"]
    compile: bool
    tf32: bool | Literal["auto"]
    cudnn_benchmark: bool
    grad_accumulation: int
    split_when_out_of_memory: bool
    loader_workers: int
    seed: int
    shuffle: bool
    drop_last: bool
    eval_every: int
    checkpoint_every_minutes: float | Literal["auto"]
    checkpoint_in_background: bool
    keep_checkpoints: int
    frozen_weights: FrozenWeights
    best_metric: str
    best_mode: BestMode


class TrainingSettings(_TrainingSettings, total=False):
    epochs: int
    steps: int
    batch_size: int
    global_batch_size: int
    init_from: str
    batches_per_epoch: int
    eval_every_steps: int
    patience: int
    checkpoint_every_steps: int


PolicyKind = Literal["sync", "cadence", "async"]


OuterOptimizer = Literal["none", "slowmo", "diloco"]


class _OuterOptimizerSettings(TypedDict):
    type: OuterOptimizer


class OuterOptimizerSettings(_OuterOptimizerSettings, total=False):
    lr: float
    momentum: float


Backend = Literal["auto", "nccl", "cpu"]


Compression = Literal["none", "bf16", "fp16"]


class SpeedHint(TypedDict, total=False):
    slow_rank: int
    ratio: float


class _DdpSettings(TypedDict):
    policy: PolicyKind
    anchor: int | Literal["auto"]
    max_anchor: int
    overhead_target: float
    divergence_threshold: float
    lr_scale_ratio: float
    outer: OuterOptimizerSettings
    backend: Backend
    compression: Compression
    progressive: bool | Literal["auto"]
    snapshot_timeout: float
    timeline: bool
    checkpoint_every: int


class DdpSettings(_DdpSettings, total=False):
    partition_ratios: list[float]
    max_grad_norm: float
    mode: str
    speed_hint: SpeedHint
    max_batch_diff: int


Schedule = Literal["1f1b", "gpipe", "interleaved"]


class _PipelineSettings(TypedDict):
    schedule: Schedule


class PipelineSettings(_PipelineSettings, total=False):
    num_stages: int
    num_micro_batches: int
    micro_batch_size: int
    stage_devices: list[str]


SplitDim = Literal["auto", "column", "row"]


class _TensorParallelSettings(TypedDict):
    split_dim: SplitDim


class TensorParallelSettings(_TensorParallelSettings, total=False):
    tp_size: int
    devices: list[str]


class _ModelParallelSettings(TypedDict):
    pipeline_config: PipelineSettings
    tensor_parallel_config: TensorParallelSettings


class ModelParallelSettings(_ModelParallelSettings, total=False):
    layer_placement: str


class _HostSpec(TypedDict):
    devices: list[str] | Literal["auto"]


class HostSpec(_HostSpec, total=False):
    name: str
    ssh: str
    python: str
    max_batch_size: int
    workdir: str
    data_root: str
    address: str
    env: dict[str, str]


NetworkKind = Literal["private", "trusted"]


class _ClusterSettings(TypedDict):
    network: NetworkKind
    max_restarts: int
    min_ranks: int
    dead_after: float
    hang_after: float
    alone_after: float


class ClusterSettings(_ClusterSettings, total=False):
    hosts: list[HostSpec]
    ssh_config: str


class OutputSettings(TypedDict):
    dir: str
    fetch_limit_mb: float


class Settings(TypedDict):
    name: str
    version: int
    workload: WorkloadSettings
    training: TrainingSettings
    ddp: DdpSettings
    model_parallel: ModelParallelSettings
    cluster: ClusterSettings
    output: OutputSettings


class BestMetric(TypedDict):
    name: str
    higher_is_better: bool


Rebalancing = Literal["never", "each_epoch", "always"]


class _RankLayout(TypedDict):
    rank: int
    host_index: int
    host: str
    device: str
    device_name: str
    gpu: str
    cores: list[int]
    share: float


class RankLayout(_RankLayout, total=False):
    threads: int
    max_batch_size: int


class LayerRule(TypedDict):
    layer: str
    stage: int | None
    devices: list[int]


class ParallelSpec(TypedDict):
    replicas: list[list[int]]
    stages: list[list[int]]
    order_is_free: bool
    lanes: int
    schedule: int
    split_dim: int
    rules: list[LayerRule]
    pieces: int
    micro_batches: int
    micro_samples: int
    fewest_samples: int
    largest_piece: int | None
    optimizer_copies: int
    working_copies: float
    averages_each_step: bool


class _Layout(TypedDict):
    backend: Backend
    rebalancing: Rebalancing
    global_batch: int
    lr_factor: float
    lr: float
    optimizer_sources: dict[str, str]
    sample_order: int
    ranks: list[RankLayout]


class Layout(_Layout, total=False):
    precision: Precision
    first_lr: float
    first_precision: Precision
    model_parallel: ParallelSpec


class ScriptProgress(TypedDict):
    step: int
    samples: int
    train_seconds: float


class ScriptHistory(TypedDict):
    step: int
    samples: int
    train_seconds: float
    saves: dict[str, ScriptProgress]


class _ArtifactPosition(TypedDict):
    epoch: int
    cursor: int
    samples: int


class ArtifactPosition(_ArtifactPosition, total=False):
    train_seconds: float


class Score(TypedDict):
    step: int
    value: float


class _LaunchStart(TypedDict):
    validated: bool
    accepts_changed_data: bool
    has_changed_code: bool


class LaunchStart(_LaunchStart, total=False):
    step: int
    position: ArtifactPosition
    train_seconds: float
    best: Score
    validations_since_best: int


class _LaunchSpec(TypedDict):
    settings: Settings
    best_metric: BestMetric
    layout: Layout
    modules: dict[str, str]
    changes: list[str]
    run_id: str
    run_label: str
    trial: bool
    survey: bool
    restarts: int
    max_restarts: int
    host: int
    clock_origin: float
    python: str
    engine: str
    env: list[dict[str, str]]
    cache: str
    patches: str
    checkpoints: str
    address: str
    lives: dict[str, int]
    interface: str | None


class LaunchSpec(_LaunchSpec, total=False):
    progress: ScriptHistory
    store_address: str
    store_port: int
    network: str
    host_addresses: dict[str, list[str]]
    signing_key: str
    record_metrics: bool
    data_root: str
    copies_data: bool
    data_order: str
    model_folder: str
    model_revision: str
    start: LaunchStart
    resume_from: str
    init_from: str
    code: str
    code_order: str
    roots: list[str]
    data_links: list[str]
    script: str
    packages: str
    work: str
    record: str
    kept: str
    attempt: int
    earlier_attempt: int
    changed_code: list[str]
    store_fd: int
    free_bytes: float
    device: str
    hardware: str
    file: str


class GenerationMember(TypedDict):
    rank: int
    life: int
    address: str
    port: int
    share: float


class HostOrder(TypedDict):
    number: int
    broken: int
    members: list[GenerationMember]
    expelled: dict[str, int]
    lives: dict[str, int]
    address: str


class HotPatch(TypedDict):
    assignments: list[str]
    changes: list[str]
    settings: Settings


class TorchInspection(TypedDict):
    python: str
    distributed: bool
    nccl: str | None
    troubles: dict[str, str | None]


class RankStartedEvent(TypedDict):
    type: Literal["started"]
    rank: int
    life: int
    pid: int


class _RankExitedEvent(TypedDict):
    type: Literal["exited"]
    rank: int
    life: int
    status: int
    killed: bool


class RankExitedEvent(_RankExitedEvent, total=False):
    finished: bool


class _GpuLoad(TypedDict):
    index: int


class GpuLoad(_GpuLoad, total=False):
    uuid: str
    use: float
    memory: int
    memory_total: int
    power: float
    temperature: float


class _LoadEvent(TypedDict):
    type: Literal["load"]
    cpu: float
    memory: int
    network: int
    resident: dict[str, int]
    core_wait: dict[str, float]


class LoadEvent(_LoadEvent, total=False):
    gpus: list[GpuLoad]
    written: dict[str, int]
    relay_busy: float


class ListeningEvent(TypedDict):
    type: Literal["listening"]
    life: int
    address: str
    port: int


class _ReadyEvent(TypedDict):
    type: Literal["ready"]
    step: int
    samples: int
    train_seconds: float


class ReadyEvent(_ReadyEvent, total=False):
    corrects: bool
    epoch: int
    own_samples: int
    total_steps: int
    steps_per_epoch: int
    epoch_samples: int
    parameters: int
    held_bytes: int
    buckets: int
    threads: int
    model_schema_hash: str


class _Message(TypedDict):
    code: str
    text: str
    args: list[str]


class Message(_Message, total=False):
    nested: list[Message]


class DisconnectedEvent(TypedDict):
    type: Literal["stranded"]
    generation: int
    message: Message


class PeersTestedEvent(TypedDict):
    type: Literal["reach"]
    generation: int
    unreachable: list[int]


class WarningEvent(TypedDict):
    type: Literal["warning"]
    message: Message


class _ErrorEvent(TypedDict):
    type: Literal["error"]
    message: Message


class ErrorEvent(_ErrorEvent, total=False):
    rank: int
    life: int


class _TrialEvent(TypedDict):
    type: Literal["trial"]
    name: str
    train_seconds: float


class TrialEvent(_TrialEvent, total=False):
    bytes: int
    samples: int
    usable_bytes: int
    rounds: int
    step: int


class _ScriptStepsEvent(TypedDict):
    type: Literal["steps"]


class ScriptStepsEvent(_ScriptStepsEvent, total=False):
    rows: list[Any]
    rest: list[Any]
    own_samples: int
    last: bool


class ScriptLoaderEvent(TypedDict):
    type: Literal["loader"]
    workers: int


class ScriptSavedEvent(TypedDict):
    type: Literal["saved"]
    step: int
    weights: str


class _MediaEvent(TypedDict):
    type: Literal["media"]
    name: str
    step: int


class MediaEvent(_MediaEvent, total=False):
    text: str
    png: str


class _FineTuneConfig(TypedDict):
    settings: FineTuneSettings
    model_folder: str
    model_revision: str
    data_root: str
    seed: int
    precision: Precision


class FineTuneConfig(_FineTuneConfig, total=False):
    validation_fraction: float


class PreviewSpan(TypedDict):
    text: str
    is_trained: bool
    is_cut_off: bool


class PreviewRecord(TypedDict):
    place: str
    spans: list[PreviewSpan]
    label: str
    tokens: int
    trained_tokens: int


class RecordsPreview(TypedDict):
    format: str
    records: list[PreviewRecord]
    record_count: int
    lengths: list[int]
    max_length: int
    labels: list[str]
    notes: list[Message]


class AgentHello(TypedDict):
    workdir: str
    package: str
    ssh: str
    requires_existing_workdir: bool


class AgentProgress(TypedDict, total=False):
    installing: str
    parts_built: int
    parts_in_total: int
    checked: str
    done_bytes: int
    total_bytes: int


class AgentEnvelope(TypedDict, total=False):
    heartbeat: bool
    progress: AgentProgress
    error: Message
    payload_bytes: int


class TorchEnvironment(TypedDict):
    python: str
    python_version: str
    torch: str
    cuda: str | None
    fingerprint: str


class _MachineRequest(TypedDict):
    type: Literal["describe_machine"]


class MachineRequest(_MachineRequest, total=False):
    visible_devices: str


class _GpuFacts(TypedDict):
    index: int
    uuid: str
    name: str
    busy: bool
    users: list[str]


class GpuFacts(_GpuFacts, total=False):
    capability: int
    exclusive: bool


class _MachineFacts(TypedDict):
    boot_id: str
    processor: str
    cores: list[int]
    memory: int
    gpus: list[GpuFacts]
    ssh_address: str | None
    near_address: str | None
    addresses: list[str]
    machine: str
    workdir: str
    free_bytes: int


class MachineFacts(_MachineFacts, total=False):
    cpu_quota: int
    driver: str
    gpu_failure: str
    visible_devices: str


class LoadRequest(TypedDict):
    type: Literal["measure_load"]
    wait_seconds: float


class _MachineLoad(TypedDict):
    cpu: float
    memory: int
    network: int


class MachineLoad(_MachineLoad, total=False):
    gpus: list[GpuLoad]


class ClockRequest(TypedDict):
    type: Literal["read_clock"]


class ClockReply(TypedDict):
    unix_time: float


class VariableNamesRequest(TypedDict):
    type: Literal["list_variable_names"]


class VariableNamesReply(TypedDict):
    names: list[str]


class OpenListenersRequest(TypedDict):
    type: Literal["open_test_listeners"]
    addresses: list[str]


class TestListener(TypedDict):
    address: str
    port: int
    token: str


class OpenListenersReply(TypedDict):
    listeners: list[TestListener]


class TestConnectionsRequest(TypedDict):
    type: Literal["try_connections"]
    listeners: list[TestListener]
    send_seconds: float


class ConnectionResult(TypedDict, total=False):
    failure: str
    bytes_per_second: float


class TestConnectionsReply(TypedDict):
    results: list[ConnectionResult]


class FindEnvironmentsRequest(TypedDict):
    type: Literal["find_environments"]


class FoundEnvironment(TypedDict):
    python: str
    torch: str


class FindEnvironmentsReply(TypedDict):
    environments: list[FoundEnvironment]


class RuntimeRequest(TypedDict):
    type: Literal["describe_runtime"]
    python: str
    accepts_any_version: bool
    must_suit_gpus: bool


class RuntimeFacts(TypedDict):
    python: str
    python_version: str
    torch: str
    cuda: str | None
    fingerprint: str
    engine: str
    engine_built: bool


class SetDefaultPythonRequest(TypedDict):
    type: Literal["set_default_python"]
    python: str


class EmptyReply(TypedDict):
    pass


class RunVariables(TypedDict):
    layers: list[dict[str, str]]
    forwarded: dict[str, str]


class InspectTorchRequest(TypedDict):
    type: Literal["inspect_torch"]
    python: str
    gpus: list[str]
    variables: RunVariables


class FindCondaRequest(TypedDict):
    type: Literal["find_conda"]


class FindCondaReply(TypedDict):
    present: bool


class FetchMicromambaRequest(TypedDict):
    type: Literal["fetch_micromamba"]
    architecture: str
    python: str


class FetchMicromambaReply(TypedDict):
    path: str


class InstallTorchRequest(TypedDict):
    type: Literal["install_torch"]
    torch_version: str


class InstallTorchReply(TypedDict):
    python: str


class InstallBuildToolsRequest(TypedDict):
    type: Literal["install_build_tools"]
    python_version: str


class BuildEngineRequest(TypedDict):
    type: Literal["build_engine"]
    python: str
    python_version: str
    engine: str


class AdoptEngineRequest(TypedDict):
    type: Literal["adopt_engine"]
    python: str
    upload_folder: str
    engine: str


class AdoptEngineReply(TypedDict):
    adopted: bool


class PackagesRequest(TypedDict):
    type: Literal["provide_packages"]
    python: str
    variables: RunVariables
    requirements: list[str]
    install: bool


class PackagesReply(TypedDict):
    folder: str


class ModuleFolder(TypedDict):
    path: str
    name_in_snapshot: str


class ProjectModulesRequest(TypedDict):
    type: Literal["find_project_modules"]
    python: str
    variables: RunVariables
    snapshot_files: list[str]
    roots: list[ModuleFolder]


class ProjectModulesReply(TypedDict):
    modules: dict[str, str]
    outside_snapshot: dict[str, str]


class ListFilesRequest(TypedDict):
    type: Literal["list_files"]
    root: str
    may_be_missing: bool


class ListedFile(TypedDict):
    bytes: int
    modified_microseconds: int


class ListFilesReply(TypedDict):
    files: dict[str, ListedFile]


class HashFilesRequest(TypedDict):
    type: Literal["hash_files"]
    root: str
    names: list[str]
    cache_suffix: str


class HashFilesReply(TypedDict):
    hashes: list[str]


class HashChunksRequest(TypedDict):
    type: Literal["hash_chunks"]
    path: str
    chunk_bytes: int


class HashChunksReply(TypedDict):
    data_offset: int
    hashes: list[str]


class PutFileRequest(TypedDict):
    type: Literal["put_file"]
    path: str
    offset: int
    sha256: str
    executable: bool


class GetFileRequest(TypedDict):
    type: Literal["get_file"]
    path: str
    offset: int
    length: int


class GetFileReply(TypedDict):
    present: bool


class RemoveFolderRequest(TypedDict):
    type: Literal["remove_folder"]
    path: str


class DescribeTreeRequest(TypedDict):
    type: Literal["describe_tree"]
    root: str


SymlinkKind = Literal["inside", "outside", "broken"]


class Symlink(TypedDict):
    name: str
    kind: SymlinkKind
    target: str


class FolderSkeleton(TypedDict):
    folders: list[str]
    empty_files: list[str]
    symlinks: list[Symlink]


class DescribeTreeReply(TypedDict):
    files: list[str]
    skeleton: FolderSkeleton


class ListingOrderRequest(TypedDict):
    type: Literal["read_listing_order"]
    root: str


class BlobFile(TypedDict):
    name: str
    blob: str
    bytes: int


class BlobFolder(TypedDict):
    path: str
    top: str
    files: list[BlobFile]


class MissingBlobsRequest(TypedDict):
    type: Literal["find_missing_blobs"]
    folder: BlobFolder


class MissingBlobsReply(TypedDict):
    is_assembled: bool
    offsets: dict[str, int]


class BlobBlock(TypedDict):
    blob: str
    offset: int
    length: int
    blob_bytes: int


class StoreBlobsRequest(TypedDict):
    type: Literal["store_blobs"]
    blocks: list[BlobBlock]


class AssembleFolderRequest(TypedDict):
    type: Literal["assemble_folder"]
    folder: BlobFolder
    skeleton: FolderSkeleton


class LaunchRanksRequest(TypedDict):
    type: Literal["launch_ranks"]
    folder: str
    launch: LaunchSpec
    forwarded: dict[str, str]


class _LaunchRanksReply(TypedDict):
    notes: list[Message]


class LaunchRanksReply(_LaunchRanksReply, total=False):
    store_port: int


class SendOrderRequest(TypedDict):
    type: Literal["send_order"]
    folder: str
    host: int
    order: HostOrder


class StopRanksRequest(TypedDict):
    type: Literal["stop_ranks"]
    folder: str
    host: int
    kill: bool


class ProcessManagerStatus(TypedDict):
    alive: bool
    journal_bytes: int


class NetworkPlace(TypedDict):
    network: str
    host: int


class _PollRequest(TypedDict):
    type: Literal["poll"]
    folder: str
    host: int
    offsets: dict[str, int]
    wait_seconds: float


class PollRequest(_PollRequest, total=False):
    known_status: ProcessManagerStatus
    relay: NetworkPlace


class AppendedBytes(TypedDict):
    name: str
    length: int


class _PollReply(TypedDict):
    status: ProcessManagerStatus
    checkpoints: list[str]
    appended: list[AppendedBytes]
    has_relay: bool


class PollReply(_PollReply, total=False):
    best_step: int


class ReleaseDataCopyRequest(TypedDict):
    type: Literal["release_data_copy"]
    run_id: str
    removes_added_files: bool


class ListOutputsRequest(TypedDict):
    type: Literal["list_outputs"]
    work: str
    work_record: str
    kept_outputs: str


class ListedOutput(TypedDict):
    attempt: int
    name: str
    bytes: int
    modified_milliseconds: int


class ListOutputsReply(TypedDict):
    files: list[ListedOutput]


class OutputRange(TypedDict):
    path: str
    offset: int
    length: int


class ReadOutputsRequest(TypedDict):
    type: Literal["read_outputs"]
    ranges: list[OutputRange]


class OutputBlock(TypedDict):
    readable: bool
    length: int
    file_bytes: int
    modified_milliseconds: int


class ReadOutputsReply(TypedDict):
    blocks: list[OutputBlock]


class ListStorageRequest(TypedDict):
    type: Literal["list_storage"]


class StorageEntry(TypedDict):
    name: str
    bytes: int
    last_used: float
    in_use: bool
    run: str | None


class StorageListing(TypedDict):
    entries: list[StorageEntry]
    workdir: str


class DiscardStorageRequest(TypedDict):
    type: Literal["discard_storage"]
    names: list[str]


class StartRelayRequest(TypedDict):
    type: Literal["start_relay"]
    place: NetworkPlace
    key: str
    certificate: str
    address: str


class StartRelayReply(TypedDict):
    port: int


class _RelayPeer(TypedDict):
    certificate: str
    port: int
    host: int
    addresses: list[str]


class RelayPeer(_RelayPeer, total=False):
    via: int


class RouteRelayRequest(TypedDict):
    type: Literal["route_relay"]
    place: NetworkPlace
    peers: list[RelayPeer]
    wait_seconds: float


class RelayLink(TypedDict):
    host: int
    is_up: bool
    address: str
    failure: str


class RouteRelayReply(TypedDict):
    links: list[RelayLink]


class StopRelayRequest(TypedDict):
    type: Literal["stop_relay"]
    place: NetworkPlace


class MeasureRouteRequest(TypedDict):
    type: Literal["measure_route"]
    place: NetworkPlace
    sender: int


class TryNcclRequest(TypedDict):
    type: Literal["try_nccl"]
    place: NetworkPlace
    hosts: list[int]
    python: str
    gpu: str
    variables: RunVariables


class TryNcclReply(TypedDict):
    failure: str


class SelfTestRequest(TypedDict):
    type: Literal["run_self_test"]
    python: str
    engine: str
    gpus: list[GpuFacts]


class SelfTestRow(TypedDict):
    check: str
    ranks: str
    passed: bool
    summary: str
    log: str


class SelfTestReply(TypedDict):
    rows: list[SelfTestRow]


class FindPythonRequest(TypedDict):
    type: Literal["find_python"]
    python: str


class FindPythonReply(TypedDict):
    python: str


ModelPart = Literal["config", "tokenizer", "weights"]


class ModelQuery(TypedDict):
    model: str
    revision: str
    part: ModelPart
    with_code: bool


class ListModelRequest(TypedDict):
    type: Literal["list_model"]
    query: ModelQuery


class ModelFiles(TypedDict):
    folder: str
    names: list[str]
    commit: str


class Interpreter(TypedDict):
    python: str
    packages: str
    variables: RunVariables


class DownloadModelRequest(TypedDict):
    type: Literal["download_model"]
    interpreter: Interpreter
    query: ModelQuery
    uses_only_cache: bool
    login: dict[str, str]


class PreviewRecordsRequest(TypedDict):
    type: Literal["preview_records"]
    interpreter: Interpreter
    config: FineTuneConfig


class BeginExportRequest(TypedDict):
    type: Literal["begin_export"]


class BeginExportReply(TypedDict):
    folder: str


class ExportJob(TypedDict):
    launch: LaunchSpec
    weights: str
    output: str
    merges: bool


class RunExportRequest(TypedDict):
    type: Literal["run_export"]
    folder: str
    job: ExportJob
    forwarded: dict[str, str]


class ExportedFiles(TypedDict):
    sizes: dict[str, int]
    folders: list[str]
