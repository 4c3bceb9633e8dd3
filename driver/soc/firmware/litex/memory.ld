INCLUDE generated/regions.ld
