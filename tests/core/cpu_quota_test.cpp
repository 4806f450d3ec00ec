// Control groups, as folders that are laid out as Linux and Docker do.
#include "common/cpu_quota.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <climits>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace pool::test {
namespace {

int quota_with(const std::string& groups, std::map<std::string, std::string> files) {
  const auto mount =
      std::filesystem::path(testing::TempDir()) / ("cgroup" + std::to_string(getpid()));
  files["groups"] = groups;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((mount / name).parent_path());
    std::ofstream(mount / name) << text << '\n';
  }
  const int quota = cpu_quota((mount / "groups").string().c_str(), mount.string().c_str());
  std::filesystem::remove_all(mount);
  return quota;
}

TEST(CpuQuota, IsRoundedUp) {
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "200000 100000"}}), 2);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "250000 100000"}}), 3);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "1000 100000"}}), 1);
}

TEST(CpuQuota, IsTheLeastOfAGroupAndItsAncestors) {
  EXPECT_EQ(quota_with("0::/pod/job/task", {{"pod/cpu.max", "400 100"},
                                            {"pod/job/cpu.max", "max 100"},
                                            {"pod/job/task/cpu.max", "800 100"},
                                            {"other/cpu.max", "100 100"}}),
            4);
}

TEST(CpuQuota, OfVersion1FollowsItsOwnController) {
  const std::map<std::string, std::string> files = {{"cpu/cpu.cfs_quota_us", "600"},
                                                    {"cpu/cpu.cfs_period_us", "100"},
                                                    {"cpu/job/cpu.cfs_quota_us", "300"},
                                                    {"cpu/job/cpu.cfs_period_us", "100"}};
  EXPECT_EQ(quota_with("3:cpuset:/\n2:cpu,cpuacct:/job\n0::/", files), 3);
  EXPECT_EQ(quota_with("3:cpuset:/job\n2:cpu:/docker/unseen", files), 6);
}

TEST(CpuQuota, MayBeAbsent) {
  EXPECT_EQ(cpu_quota("/no/such/file"), INT_MAX);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "max 100000"}}), INT_MAX);
  EXPECT_EQ(quota_with("0::/\nnonsense", {{"cpu.max", "5"}}), INT_MAX);
  EXPECT_EQ(
      quota_with("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100"}}),
      INT_MAX);
}

}  // namespace
}  // namespace pool::test
