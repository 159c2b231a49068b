rule clean:
    """Remove from work/ what the config no longer needs."""
    log:
        "work/logs/clean.log",
    localrule: True
    conda:
        CONDA
    params:
        unneeded=build.leftovers,
    shell:
        "rm -rfv -- {params.unneeded[paths]:q} > {log:q} && "
        "echo 'Removed {params.unneeded[count]} files and folders: {params.unneeded[megabytes]} MB'"
