- topology: data
  torus3d:
    toruses:
      - name: ring
        dims: { x: 4, y: 1, z: 1 }
        nodes: host[0-3]
