from spack_repo.builtin.build_systems.makefile import MakefilePackage

from spack.package import *


class Mpimend(MakefilePackage):
    """One preloaded library that mends known faults of Open MPI, MPICH, OpenSHMEM,
    libfabric and UCX inside a running job."""

    url = "@URL@"

    license("MIT")

    version("@VERSION@", sha256="@SHA256@")

    depends_on("c", type="build")
    # Headers alone. There is no dependency on an MPI: one build serves every stack.
    depends_on("libfabric", type="build")
    depends_on("uthash", type="build")
    # For the command. The library needs only libc, and the headers of elfutils.
    depends_on("elfutils")
    depends_on("jansson")

    @property
    def build_targets(self) -> list:
        # Spack's compiler wrapper adds the include folders of link dependencies only.
        headers = ("libfabric", "uthash")
        return ["CPPFLAGS=" + " ".join(f"-I{self.spec[name].prefix.include}" for name in headers)]

    @property
    def install_targets(self) -> list:
        return [*self.build_targets, "install", f"PREFIX={self.prefix}"]

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        env.append_path("LD_PRELOAD", join_path(self.prefix.lib, "libmpimend.so"))
