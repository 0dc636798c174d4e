"""An ordinary torchrun script, which knows nothing of Paceline: an MLP on Fashion-MNIST."""

import argparse
import gzip
import os
from pathlib import Path

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset


def read_idx(path: Path, header_bytes: int) -> Tensor:
    return torch.frombuffer(bytearray(gzip.decompress(path.read_bytes())), dtype=torch.uint8, offset=header_bytes)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--epochs", type=int, default=1)
    options = parser.parse_args()
    on_gpu = torch.cuda.is_available()
    device = torch.device(f"cuda:{os.environ['LOCAL_RANK']}" if on_gpu else "cpu")
    dist.init_process_group("nccl" if on_gpu else "gloo")

    all_images = read_idx(options.data / "train-images-idx3-ubyte.gz", header_bytes=16).view(-1, 784)
    all_labels = read_idx(options.data / "train-labels-idx1-ubyte.gz", header_bytes=8).long()
    data = TensorDataset(all_images, all_labels)
    sampler = DistributedSampler(data)
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 10)).to(device)
    ddp_model = nn.parallel.DistributedDataParallel(model)
    optimizer = torch.optim.AdamW(model.parameters())
    for epoch in range(options.epochs):
        sampler.set_epoch(epoch)
        for images, labels in DataLoader(data, batch_size=64, sampler=sampler):
            optimizer.zero_grad()
            scores = ddp_model(images.to(device) / 255)
            loss = nn.functional.cross_entropy(scores, labels.to(device))
            loss.backward()
            optimizer.step()
    if dist.get_rank() == 0:
        torch.save(model.state_dict(), "model.pt")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
