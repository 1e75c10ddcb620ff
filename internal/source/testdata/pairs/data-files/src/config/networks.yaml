core:
  cidr: 10.0.0.0/16
  peers: [edge]
  subnets:
    app: {cidr: 10.0.1.0/24, nsg: internal}
    db: {cidr: 10.0.2.0/24, nsg: data}
edge:
  cidr: 10.1.0.0/16
  peers: [core]
  subnets:
    app: {cidr: 10.1.1.0/24, nsg: data}
